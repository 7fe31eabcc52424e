import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argvfuzz.inputs.codec import MARK, decode, decode_input, decodes_to, encode, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import printable, shell_line
from argvfuzz.mutation.values import AWKWARD_WORDS


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", []),
        (b"\0", [""]),
        (b"a\0\0", ["a", ""]),
        (b"push\0-f", ["push", "-f"]),
        (b"\xff\xc3\xa9\0", ["\udcffé"]),
    ],
)
def test_each_word_ends_at_a_nul(data, words):
    assert decode(data) == words


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary())
def test_any_bytes_survive_the_round_trip(data):
    assert encode(decode(data + b"\0")) == data + b"\0"


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_reads_a_shell_line_back():
    words = [*AWKWARD_WORDS, "it's\n", "\x01f", "\u202e", "$(x)`y`"]
    line = shell_line(["printf", r"%s\0", *words])
    assert line.isprintable()
    assert subprocess.run(["bash", "-c", line], capture_output=True).stdout == encode(words)


WHOLE = Input(
    ["-f", ""],
    files={"a/b.cfg": b"\0\xff\n", "empty": b""},
    stdin=b"",
    env={"MODE": "a=b"},
    before=[["init"], []],
    script="a\nb",
)


@pytest.mark.parametrize("given", [WHOLE, Input(decode(MARK)), Input([], script=""), Input(["a"])])
def test_an_input_survives_its_bytes_and_its_json(given):
    assert decode_input(encode_input(given)) == given
    assert Input.from_parts(given.argv, given.parts()) == given


@pytest.mark.parametrize(
    ("given", "spared"),
    [
        (Input(["-a", "", "b"]), True),
        (Input(["a\0b"]), False),
        (Input(["\udcc3\udca9"]), False),
        (Input(["a"], stdin=b""), False),
    ],
)
def test_decoding_is_spared_only_where_it_changes_nothing(given, spared):
    assert decodes_to(encode_input(given), given.argv) is spared


def test_an_argv_alone_is_its_words():
    assert encode_input(Input(["push", "-f"])) == b"push\0-f\0"


@pytest.mark.parametrize(
    "rest", [b"", b"argv 9\nshort", b"argv 0\nfile 5\n../a\0", b"argv 0\nfile 3\n/a\0", b"x 0\n"]
)
def test_parts_that_are_not_well_formed_are_an_argv(rest):
    assert decode_input(MARK + rest) == Input(decode(MARK + rest))


def test_printable_text_keeps_only_its_newlines():
    assert printable("é\x1b[2J\udcff\r\n") == "é\\x1b[2J\\udcff\\r\n"
