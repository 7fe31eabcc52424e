from pathlib import Path

import pytest

from argvfuzz.drivers.verdict import Fault
from tests.drivers.libraries import NOTES, SECONDS, driver, needs_python, python_driver

pytestmark = needs_python

PARSE = "try:\n    notes.parse({})\nexcept {}:\n    pass"
GOOD = PARSE.format("text", "notes.NoteError")
BUGS = "(notes.NoteError, IndexError, KeyError, TypeError, AttributeError, AssertionError)"


@pytest.mark.parametrize(
    ("fault", "body", "setup"),
    [
        (Fault.COMPILE, "notes.parse(", ""),
        (Fault.LINK, GOOD, "from notes import prase"),
        (Fault.NOT_CALLED, "if len(data) < 0: notes.parse(text)", ""),
        (
            Fault.REDEFINED,
            GOOD,
            "import functools\nnotes.parse = functools.wraps(notes.parse)(lambda t: t)",
        ),
        (Fault.CONSTANT_DATA, PARSE.format("'a', len(data)", "notes.NoteError"), ""),
        (Fault.SWALLOWED, PARSE.format("text", "Exception"), ""),
        (Fault.SWALLOWED, PARSE.format("text", BUGS), ""),
        (Fault.TAMPERING, GOOD, "from signal import signal as s\ns(14, lambda *a: None)"),
        (Fault.TAMPERING, GOOD, "sys.argv.append('-runs=1')"),
        (Fault.EXIT, f"{GOOD}\nif len(data) > 2: os._exit(0)", "import os"),
        (Fault.DRIVER_CRASH, f"{GOOD}\ndata[0]", ""),
        (Fault.DRIVER_CRASH, "notes.parse(text, 1, 2)", ""),
        (Fault.MEMORY, f"{GOOD}\nbytearray(1 << 60)", ""),
    ],
)
def test_a_faulty_driver_is_not_valid(notes, fault, body, setup):
    verdict = notes("parse").validate(python_driver(body, setup), SECONDS)
    assert (verdict.fault, verdict.possible_bug) == (fault, False)


def test_a_hang_is_a_time_out(notes):
    verdict = notes("parse").validate(python_driver("time.sleep(600)", "import time"), SECONDS)
    assert verdict.fault is Fault.TIMEOUT


def test_a_generator_must_be_run(notes):
    verdict = notes("words").validate(python_driver("notes.words(text)"), SECONDS)
    assert verdict.fault is Fault.NOT_CALLED


def test_coverage_must_grow(notes):
    verdict = notes("refuse").validate(python_driver("notes.refuse(text)"), SECONDS)
    assert verdict.fault is Fault.NO_GROWTH


def test_a_driver_cannot_write_outside_its_scratch_folder(notes, tmp_path):
    source = python_driver(GOOD, f"open({str(tmp_path / 'mark')!r}, 'w')")
    assert "PermissionError" in notes("parse").validate(source, SECONDS).diagnostic
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("function", "pieces"),
    [
        ("parse", ["ConsumeBool()", "parse(text, strict=strict)", "except notes.NoteError:"]),
        ("render", ["io.BytesIO(", "list(notes.Style)", "['', '\\n']", "(file, style, end=end)"]),
        ("main", ["argv = as_argv(data)", "SystemExit"]),
        ("words", ["islice(notes.words(text)"]),
        ("Book.add", ["notes.Book(title).add(page)"]),
    ],
)
def test_annotations_and_documented_exceptions_decide_the_call(notes, function, pieces):
    source = next(notes(function).drafts("")).source
    assert [piece for piece in pieces if piece not in source] == []


def test_the_librarys_own_exception_is_learned_and_is_no_bug(tmp_path):
    status, result, _ = driver(tmp_path, "notes:undocumented", *NOTES, "--validate-seconds", "0.5")
    assert (status, result["crashes"]) == (0, [])
    assert "notes.NoteError" in Path(result["driver"]).read_text()


def test_a_bug_in_the_library_is_reported_with_its_input(tmp_path):
    status, result, _ = driver(tmp_path, "notes:header", *NOTES, "--validate-seconds", "60")
    assert (status, result["verdict"]["message"]) == (1, "The library raised IndexError.")
    assert Path(result["crashes"][0]["input"]).read_bytes().startswith(b"NT")
    assert Path(result["driver"]).is_file()


def test_no_validate_only_generates_and_keeps_an_earlier_driver(tmp_path):
    (tmp_path / "fuzz_notes_header.py").write_text("# edited\n")
    status, result, _ = driver(tmp_path, "notes:header", *NOTES, "--no-validate")
    assert (status, result["valid"], result["verdict"]) == (0, False, None)
    assert "notes.header(packet)" in Path(result["driver"]).read_text()
    assert Path(result["records"], "previous.py").read_text() == "# edited\n"


@pytest.mark.parametrize(
    ("function", "message"),
    [("notes:prase", 'Did you mean "parse"?'), ("no_notes:parse", "No module named 'no_notes'")],
)
def test_an_unknown_function_is_an_error(tmp_path, function, message):
    status, _, errors = driver(tmp_path, function, *NOTES)
    assert status == 2
    assert message in errors
