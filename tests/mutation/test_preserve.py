import base64
import csv
import io
import json
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
import yaml

from argvfuzz import Plan
from argvfuzz.mutation import formats
from tests.mutation.drawing import PATTERNS, draw
from tests.mutation.golden import DOCUMENTS


def read_url(data):
    url = urlsplit(data.decode())
    return [[url.scheme, url.hostname, url.port], url.path.split("/"), url.query.split("&")]


def read_element(element):
    return [element.text, element.attrib, *map(read_element, element)]


READERS = {
    "json": lambda data: json.loads(data.decode("utf-8-sig"), parse_constant=pytest.fail),
    "yaml": lambda data: yaml.safe_load(data.decode()),
    "csv": lambda data: list(csv.reader(io.StringIO(data.decode("utf-8-sig"), ""), strict=True)),
    "xml": lambda data: read_element(ElementTree.fromstring(data)),
    "url": read_url,
    "base64": lambda data: list(base64.b64decode(data, validate=True)),
}
ODD = {
    "json": [b"\xef\xbb\xbf[1]\r\n", b"{}", b'"\\ud800"', b"[" * 100 + b"]" * 100, b"9" * 4300],
    "yaml": [b"", b"\xef\xbb\xbfa: 1\r\nb:\r\n", b"? a\n: !!int 1\n", b"- - a\n  - [k: v]\n-\n"],
    "csv": [b"", b"\n", b'\xef\xbb\xbf"a,b",c\rd', b'a"b,\n\n,', b"x" * 131072],
    "xml": [
        b"<a/>",
        b'<!DOCTYPE a [<!ENTITY e "<b>x</b>">]><a>&e;<![CDATA[<]]><!-- c --></a>',
        b'<?xml version="1.0" encoding="latin-1"?><a>\xe9</a>',
        "<a>b</a>".encode("utf-16"),
    ],
    "url": [b"/", b"http://[::1]:1/", b"mailto:a@b", "http://bücher.example/é\n".encode(), b"?"],
    "base64": [b"", b"YQ==", b"YWJj"],
}


def shape(value):
    if isinstance(value, dict):
        value = list(value.values())
    return tuple(map(shape, value)) if isinstance(value, list) else None


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("name", formats.NAMES)
def test_values_and_structure_change_and_mutants_parse(name, pattern):
    original = READERS[name](DOCUMENTS[name])
    mutants = draw(Plan(0, pattern, name), DOCUMENTS[name], 100)
    assert DOCUMENTS[name] not in mutants
    assert len(set(mutants)) > 75
    different = [value for value in map(READERS[name], mutants) if value != original]
    assert len(different) > 75
    assert len({shape(value) for value in different}) > 3
    assert any(shape(value) == shape(original) for value in different)


@pytest.mark.parametrize("name", formats.NAMES)
def test_odd_and_ill_formed_inputs_give_well_formed_mutants(name):
    for data in [*ODD[name], b'\xff"{: [\0', b"", b"[" * 5000]:
        mutants = draw(Plan(preserve=name), data, 15)
        assert len({repr(READERS[name](mutant)) for mutant in mutants}) > 1, data[:40]


@pytest.mark.parametrize("name", formats.NAMES)
def test_any_scope_gives_well_formed_mutants(name):
    data = DOCUMENTS[name]
    for start in range(0, len(data) - 8, 7):
        mutants = draw(Plan(preserve=name).scope("s", bytes=slice(start, start + 9)), data, 8)
        assert len([READERS[name](mutant) for mutant in mutants if mutant != data]) > 0


@pytest.mark.parametrize("name", formats.NAMES)
def test_generations_of_the_custom_mutator_stay_small_and_well_formed(name):
    plan, data = Plan(preserve=name), DOCUMENTS[name]
    for seed in range(150):
        max_size = 12 if seed % 30 == 0 else 300
        data = plan.custom_mutator(data, max_size, seed)
        assert len(data) <= max_size
        READERS[name](data)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("json", b"[" * 101 + b"]" * 101),
        ("json", b"9" * 4301),
        ("json", b"NaN"),
        ("json", b'"\xff"'),
        ("yaml", b"[" * 101 + b"]" * 101),
        ("yaml", b"2024-13-45"),
        ("csv", b"x" * 131073),
        ("csv", b'"a"b'),
        ("xml", b"<a>" * 101 + b"</a>" * 101),
        ("xml", b"<a>&#1;</a>"),
        ("url", b"http://a:65536"),
        ("url", b"http://[a/"),
        ("url", "http://a\uff0fb".encode()),
        ("base64", b"YQ="),
        ("base64", b"YQ==YQ=="),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_past_a_parsers_limits_is_not_well_formed(name, data):
    assert not formats.load(name).accepts(data)


def test_base64_gains_no_line_break_and_may_have_some():
    plan = Plan(preserve="base64").scope("s", bytes=slice(1, 3), mutate=["whitespace", "case"])
    assert all(map(READERS["base64"], draw(plan, b"YWJj")))
    plan = Plan(pattern="once", preserve="base64").scope("s", mutate="byte_drop")
    assert set(draw(plan, b"YW\r\nI=\r\n")) == {b"YQ==\r\n", b"Yg==\r\n"}


def test_csv_rows_keep_a_common_width():
    tables = map(READERS["csv"], draw(Plan(preserve="csv"), DOCUMENTS["csv"], 500))
    widths = [{len(row) for row in table if row} for table in tables]
    assert max(map(len, widths)) == 1
    assert set().union(*widths) >= {2, 3, 4}


def test_a_document_behind_a_header_is_preserved_and_the_header_is_plain_bytes():
    plan = Plan(preserve="json").scope("magic", bytes=slice(2), mutate="byte_flip")
    plan.scope("body", bytes=slice(2, None))
    mutants = draw(plan, b'\xff\xfe{"a": [1]}')
    assert len({mutant[:2] for mutant in mutants}) > 10
    assert len({repr(json.loads(mutant[2:])) for mutant in mutants}) > 50
