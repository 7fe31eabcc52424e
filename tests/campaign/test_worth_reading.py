"""Findings on well-formed input come first, and those that one check would mend are one group."""

import json

import pytest

from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from argvfuzz.oracles.form import is_well_formed, shrink_in_form
from argvfuzz.store.findings import Finding, Record
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.ranking import ranked
from tests.project import needs_atheris, needs_sandbox


def failure(name, given, nature="accident", **details):
    argv = tuple(given.argv)
    return Failure("exception", name, f"{name}: x", argv, exception=name, nature=nature, **details)


def finding(name, given, *args, **details):
    record = Record(Spec(program="t"), failure(name, given, *args, **details), True)
    return Finding(None, given, record)


@pytest.mark.parametrize(
    ("given", "error", "expected"),
    [
        (Input(["é"], {"a.json": b"{}"}, b"any text"), "KeyError", True),
        (Input(["a"], {"a.json": b"{"}), "KeyError", False),
        (Input(["\udcff"]), "KeyError", False),
        (Input([], stdin=b"\xff"), "KeyError", False),
        (Input([], {"a.png": FILES["sample.png"]}), "UnicodeDecodeError", False),
        (Input([], {".toolrc": b"x"}), "json.decoder.JSONDecodeError", False),
        (Input([], {"a.py": b"x = 1", "b.txt": b"("}), "SyntaxError", True),
    ],
)
def test_what_is_well_formed(given, error, expected):
    assert is_well_formed(given, failure(error, given)) is expected


@pytest.mark.parametrize(("broken", "expected"), [("sample.txt", False), ("sample.py", True)])
def test_a_syntax_error_says_which_file_is_malformed(broken, expected):
    given = Input(["sample.py", "sample.txt"], {"other.py": b"x = 1"})
    with pytest.raises(SyntaxError) as caught:
        compile("(", broken, "exec")
    found = raised(caught.value, given.argv, "tool")
    assert found.message.startswith("SyntaxError: ")
    assert is_well_formed(given, found) is expected
    [group] = ranked([Finding(None, given, Record(Spec(program="t"), found, True))])
    assert broken not in group.cause


def test_shrinking_keeps_each_part_in_its_format():
    given = Input(["a"], {"a.py": b"x = 1\nprint([lock, 2])\n"}, b'{"a": 1, "b": ["key"]}')

    def fails(it):
        return b"[lock" in it.files.get("a.py", b"") and b'"key' in (it.stdin or b"")

    *_, last = shrink_in_form(given, fails)
    assert (last.files, json.loads(last.stdin)) == ({"a.py": b"[lock]"}, "key")


@pytest.mark.parametrize(
    ("argv", "message", "cause"),
    [
        ([], "TypeError: 'int' object is not iterable", "types of the values in a.toml"),
        (["-c", "a.toml"], "AttributeError: 'int' object has no", "values in the file of -c"),
        (["--with=a.toml"], "KeyError: 'name'", "unknown names in the file of --with"),
        ([], "TypeError: 'NoneType' object is not iterable", "exception: here"),
        (["a.toml"], "TypeError: 'int' object is not iterable", "exception: here"),
    ],
)
def test_settings_of_the_wrong_shape_are_one_group(argv, message, cause):
    kind, given = message.partition(":")[0], Input(argv, {"a.toml": b"names = 1\n"})
    found = Failure("exception", "here", message, tuple(argv), exception=kind, nature="accident")
    [group] = ranked([Finding(None, given, Record(Spec(program="t"), found, True))])
    assert cause in group.cause


def test_groups_and_their_order():
    findings = [
        finding("AttributeError", Input([], {"tool.json": b"{"})),
        finding("UnicodeError", Input([], {"tool.json": b"\xff"})),
        finding("IndexError", Input([], {"other.json": b"["})),
        finding("OverflowError", Input(["-w9"]), bad_values=[["-w", "--width"]]),
        finding("ValueError", Input(["--width=x"]), "unhandled", bad_values=[["-w", "--width"]]),
        finding("NameError", Input(["a", "b", "c"]), "deliberate", bad_values=[["-w", "--width"]]),
        finding("KeyError", Input(["a", "b"], {"db.json": b"{}"}), damaged=["db.json"]),
        finding("TypeError", Input(["a", "b"], {"db.json": b"["}), damaged=["db.json"]),
    ]
    assert [[it.record.failure.place for it in group.findings] for group in ranked(findings)] == [
        ["OverflowError", "ValueError"],
        ["KeyError", "TypeError"],
        ["NameError"],
        ["AttributeError", "UnicodeError"],
        ["IndexError"],
    ]


@needs_atheris
@needs_sandbox
def test_a_run_learns_which_value_and_which_files_are_to_blame(project):
    source = """\
        import argparse, json, os
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--width", type=int, default=1)
            width = parser.parse_args().width
            1 / width
            assert width > 0
            if not os.path.exists("state.json"):
                with open("state.json", "w") as file:
                    json.dump({"items": [1]}, file)
            with open("state.json", encoding="utf-8-sig") as file:
                state = json.load(file)
            print(state["items"][0])
    """
    project.write("tool.py", source)
    groups = {}
    for it in project.fuzz("tool:main", "--runs=400")["findings"]:
        groups.setdefault(it["group"], {})[it["exception"]] = it["well_formed"]
    width = groups.pop("the value of --width is not checked")
    assert width == {"ZeroDivisionError": True, "AssertionError": True}
    state = groups.pop("damage to the files that the program keeps is not handled")
    assert (len(state) > 1, state["JSONDecodeError"]) == (True, False)


@needs_atheris
@needs_sandbox
def test_a_well_formed_input_replaces_a_malformed_one(project):
    source = """\
        import sys
        def main():
            assert sys.argv[1:] not in (["\\udcff"], ["a", "longer", "line"])
    """
    project.write("tool.py", source)
    corpus = project.write(".argvfuzz/tool-main/corpus/good", "a\0longer\0line\0").parent
    (corpus / "bad").write_bytes(b"\xff\0")
    [found] = project.fuzz("tool:main", "--runs=10")["findings"]
    assert (found["argv"], found["well_formed"]) == (["a", "longer", "line"], True)
    assert len(project.records()) == 1


def test_a_network_error_is_no_file_error():
    def cause(message):
        found = Failure("exception", "OSError in t.py:main: go()", message, (), exception="OSError")
        return ranked([Finding(None, Input([]), Record(Spec(program="t"), found, True))])[0].cause

    assert "address" in cause("requests.exceptions.InvalidSchema: No connection adapters")
    assert "address" in cause("ConnectionRefusedError: [Errno 111] Connection refused")
    assert "file" in cause("FileNotFoundError: [Errno 2] No such file or directory: 'http.x'")
