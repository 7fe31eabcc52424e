"""Each condition is solved from its traces alone, with no coverage to help."""

import collections
import linecache
import os
import sys
import textwrap

import pytest

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.substitution import Substituter
from argvfuzz.observe.access import Access
from argvfuzz.observe.python_comparisons import ComparisonTracer
from argvfuzz.observe.trace import ALL_VALUES, Trace
from argvfuzz.search.stages.conditions import Conditions
from argvfuzz.syntax.line import Line
from tests.search.simulating import search_with

PRELUDE = """\
import configparser, csv, enum, json, os, re, tomllib
from xml.etree import ElementTree
class Mode(enum.Enum): A, B = "plain", "fancy"
def kind(data): return data.get("kind")
def main(text, argv):
"""
JSON, XML = ("a.json", b'{"name": "a"}'), ("a.xml", b'<root><item id="1">a</item></root>')
TEXT, CSV = ("a.txt", b"one two\n"), ("a.csv", b"name,count\na,2\n")
LOCKS = {
    "a key's value": (JSON, "return json.loads(text).get('kind') == 'table'"),
    "a function's result": (JSON, "return kind(json.loads(text)) == 'table'"),
    "nested keys": (JSON, "return json.loads(text)['a']['b'][1] == 'deep'"),
    "two keys that are read first": (
        ("a.toml", b"name = 1\n"),
        """
        data = tomllib.loads(text)
        mode, port = data.get("mode"), data.get("port")
        return mode == "strict" and isinstance(port, int) and 8440 < port < 8450
        """,
    ),
    "a case": (
        JSON,
        """
        match json.loads(text):
            case {"op": "add" | "sub", "by": [int(n), True]} if n > 99_999: return True
        """,
    ),
    "an enum": (JSON, "return Mode(json.loads(text)['name']) is Mode.B"),
    "a section's option": (
        ("a.ini", b"[main]\nname = a\n"),
        """
        parser = configparser.ConfigParser()
        parser.read_string(text)
        return parser.getint("cache", "size", fallback=0) == 96
        """,
    ),
    "a new column": (
        CSV,
        "return any(it.get('state') == 'paid' for it in list(csv.DictReader(text.split())))",
    ),
    "a cell": (
        CSV,
        """
        for row in csv.reader(text.split()):
            if row[0].startswith("id-") and row[2] == "x": return True
        """,
    ),
    "a tag and an attribute": (
        XML,
        """
        root = ElementTree.fromstring(text)
        return root.tag == "feed" and root.find("entry").attrib["lang"] == "fi"
        """,
    ),
    "fields": (
        TEXT,
        """
        verb, name, size = text.strip().split(":")
        return verb == "PUT" and name[-4:] == ".tmp" and int(size) * 3 + 1 == 1000
        """,
    ),
    "a pattern": (TEXT, "return bool(re.match(r'v\\d+-rc', text)) and len(text) == 21"),
    "words": (TEXT, "return argv[0].startswith('s3://') and argv[0].endswith('/')"),
    "variables": (TEXT, "return os.getenv('A_B') == 'on' and os.environ['A_C'] in ('x', 'y')"),
}


def function_of(source, folder):
    (path := folder / "lock.py").write_text(PRELUDE + textwrap.indent(textwrap.dedent(source), " "))
    linecache.checkcache()
    exec(compile(path.read_text(), str(path), "exec"), names := {"__name__": "lock"})
    return names["main"]


def traced(function, *arguments):
    trace, before = Trace(ALL_VALUES), sys.gettrace()
    sys.settrace(ComparisonTracer(trace).on_call)
    try:
        return trace, function(*arguments)
    except Exception as error:
        return trace, error
    finally:
        sys.settrace(before)


@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_opens(lock, tmp_path, monkeypatch):
    (name, data), source = LOCKS[lock]
    main = function_of(source, tmp_path)
    search = search_with(monkeypatch, Conditions, observed=Observed.VALUES)
    search.syntax.ensure_operands(root := search.syntax.root)
    access = Access(read=(name,))
    search.keep(Line(root).with_operands("word").holding(name, data), Outcome(access=access))
    for _ in range(150):
        given = search.suggestion()
        assert given is not None
        with monkeypatch.context() as patch:
            for variable, value in given.env.items():
                patch.setitem(os.environ, variable, value)
            trace, result = traced(main, given.files[name].decode(), given.argv)
        if result is True:
            return
        status = int(isinstance(result, Exception))
        outcome = Outcome(status, err=repr(result), access=access)
        search.learn(given, outcome.but(trace=trace) if search.traced(given) else outcome, False, 0)
    pytest.fail("It stays shut.")


def test_watching_runs_none_of_the_programs_code(tmp_path):
    calls = collections.Counter()

    class Counting(str):
        def __eq__(self, other):
            calls["eq"] += 1

        def __hash__(self):
            return 0

        def lower(self):
            calls["lower"] += 1

        @property
        def size(self):
            calls["size"] += 1

    source = """
        table, rest = argv
        return [text == "a", text.lower() == "b", text.size == 3, table["c"], list(rest) == ["d"]]
    """
    table = collections.defaultdict(lambda: calls.update(["missing"]))
    _, result = traced(function_of(source, tmp_path), Counting(), (table, iter("d")))
    assert result[-1] is True
    assert calls == dict.fromkeys(("eq", "lower", "size", "missing"), 1)


def test_a_variable_that_steers_the_interpreter_is_never_set(tmp_path):
    trace, _ = traced(function_of("os.getenv('LD_AUDIT'), os.getenv('OWN_X')", tmp_path), "", [])
    substituter = Substituter(Input([]), {})
    tried = [it for found in trace.comparisons.values() for it in substituter.attempts(found)]
    assert [list(it.env) for it in tried] == [["OWN_X"]]
