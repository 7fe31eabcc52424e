import pytest

from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN
from argvfuzz.mutation.contents.samples import SAMPLES, contents_of
from argvfuzz.mutation.contents.validity import format_of, is_valid_part

ALL_SAMPLES = FILES | {name: contents_of(name) for name in SAMPLES}


@pytest.mark.parametrize("name", sorted(ALL_SAMPLES.keys() - {"binary.bin"}))
def test_a_sample_is_well_formed_under_its_name_and_on_stdin(name):
    assert is_valid_part(name, ALL_SAMPLES[name])
    assert is_valid_part(STDIN, ALL_SAMPLES[name])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.py", b"def f(:\n"),
        ("a.py", b"return 1\n"),
        ("a.json", b'{"a": }'),
        ("a.json", b""),
        ("a.jsonl", b'{"a": 1}\n{\n'),
        ("a.yml", b"a: [1\n"),
        ("a.toml", b"a = \n"),
        ("setup.cfg", b"a = 1\n"),
        ("a.csv", b'a,"b\n'),
        ("a.xml", b"<a><b></a>"),
        ("a.html", b'<p><a href="x'),
        ("a.html", b"<p><!-- a > b"),
        ("a.sql", b"select (1;"),
        ("a.sql", b"select 'a;"),
        ("a.c", b"int main() { /* }"),
        ("a.md", b"\xff\n"),
        ("a.txt", b"a\0b"),
        (STDIN, b'{"a": 1'),
        (STDIN, b"<root><b></root>"),
        *((it, ALL_SAMPLES[it][:-9]) for it in ("sample.png", "sample.zip", "sample.gz")),
        ("a.db", ALL_SAMPLES["sample.db"][:600]),
        ("a.tar", ALL_SAMPLES["sample.tar"][:514]),
    ],
)
def test_damage_is_seen(name, data):
    assert not is_valid_part(name, data)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", b'\xef\xbb\xbf{"a": 1}\r\n'),
        ("a.ini", b"\xef\xbb\xbf[a]\r\nb = 1\r\n"),
        ("a.yaml", b"a: !custom &b [*b]\n"),
        ("a.py", b"x = '\\d'\n"),
        ("a.html", b"<p>1 < 2<br><script>if (a<b) {}</script>"),
        ("a.sql", b"select ')' -- it's\n"),
        ("notes", b"[1] is a reference (and no list\n"),
        (STDIN, b""),
    ],
)
def test_what_people_save_is_well_formed(name, data):
    assert is_valid_part(name, data)


@pytest.mark.parametrize("suffix", [".json", ".yaml", ".toml", ".ini", ".xml", ".html", ".py"])
def test_a_format_is_known_by_its_looks(suffix):
    assert format_of(STDIN, FILES[f"sample{suffix}"]) == suffix
