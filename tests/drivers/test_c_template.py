import re
import subprocess
from pathlib import Path

import pytest

from argvfuzz.drivers.verdict import Fault, Verdict
from tests.drivers.libraries import NOTE, SECONDS, driver, needs_c

pytestmark = needs_c

EXAMPLE = Path(__file__).parents[2] / "examples" / "drivers" / "fuzz_md_html.c"


def first_draft(subject):
    return re.sub(r"\s+", " ", next(subject.drafts("")).source)


@pytest.mark.parametrize(
    ("function", "pieces"),
    [
        ("note_count", ["& (NOTE_FLAG_STRICT | NOTE_FLAG_FOLD);", "(text, text_size, flags)"]),
        ("note_parse", ["text_size, 1)", "if (result) note_free(result);"]),
        ("note_scan", ["fmemopen(content", "note_scan(file)", "fclose(file)"]),
        ("note_load", ["temporary_file(content", "note_load(path, &error)", "free(error)"]),
        ("note_copy", ["dest_len = dest_capacity", "(dest, &dest_len, source, source_size)"]),
        (
            "note_reader_parse",
            ["_create(&reader)", "_set_input(reader, ", "_parse(reader)", "_destroy(reader)"],
        ),
        (
            "note_stream_run",
            ["note_stream_init(&stream)", ".avail_in = next_in_size", "_run(&stream)", "_end(&"],
        ),
    ],
)
def test_the_signature_decides_the_calls(note, function, pieces):
    assert re.search(".*".join(map(re.escape, pieces)), first_draft(note(function)))


@pytest.mark.parametrize("function", ["note_render", "note_main", "note_printf", "note_is_title"])
def test_the_first_draft_is_valid(note, function):
    verdict = note(function).validate(next(note(function).drafts("")).source, SECONDS)
    assert verdict.valid, verdict
    assert verdict.coverage.instrumented
    assert verdict.coverage.gained


def test_a_function_that_exits_on_a_usage_error_gets_a_valid_driver(note):
    tool = note("note_tool")
    drafts = tool.drafts("")
    first = tool.validate(next(drafts).source, SECONDS)
    assert first.fault is Fault.EXIT
    second = tool.validate(drafts.send(first).source, SECONDS)
    assert second.valid, second


def test_a_leak_changes_how_the_result_is_released(note):
    drafts = note("note_parse").drafts("")
    first = next(drafts).source
    second = drafts.send(Verdict(Fault.LEAK, "")).source
    assert "note_free(result)" in first
    assert "note_free(result)" not in second


def test_a_bug_in_the_library_is_reported_with_its_input(tmp_path):
    status, result, _ = driver(tmp_path, "note_header", *NOTE, "--validate-seconds", "60")
    assert (status, result["valid"], result["attempts"]) == (1, False, 1)
    assert result["verdict"]["fault"] == "library-crash"
    assert "note_header(packet_size, packet)" in Path(result["driver"]).read_text()
    (crash,) = result["crashes"]
    assert Path(crash["input"]).read_bytes().startswith(b"NT")
    replay = subprocess.run(crash["replay"], shell=True, capture_output=True, cwd=tmp_path)
    assert b"heap-buffer-overflow" in replay.stderr


@pytest.mark.skipif(not Path("/usr/include/md4c-html.h").exists(), reason="needs libmd4c-html0-dev")
def test_the_example_is_what_md_html_gets(tmp_path):
    status, result, _ = driver(
        tmp_path, "md_html", "--header", "md4c-html.h", "--link", "md4c-html"
    )
    assert (status, result["valid"], result["rounds"]) == (0, True, 1)
    assert "not instrumented" in result["verdict"]["message"]
    assert Path(result["driver"]).read_text() == EXAMPLE.read_text()


@pytest.mark.skipif(not Path("/usr/include/cjson").exists(), reason="needs libcjson-dev")
def test_cjson_gets_a_valid_driver(tmp_path):
    status, result, _ = driver(tmp_path, "cJSON_Parse", "--header", "cJSON.h", "--link", "-lcjson")
    assert (status, result["valid"]) == (0, True)
    assert "cJSON_Delete(result)" in Path(result["driver"]).read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["note_prase", *NOTE], 'Did you mean "note_parse"'),
        (["note_scan", *NOTE], "note_scan does not link. Name the library"),
        (["f", "--header", "no-such-header.h"], "no-such-header.h: no such header"),
        (["f"], "Give --header"),
    ],
)
def test_a_job_that_cannot_be_done_says_why(tmp_path, words, message):
    status, _, errors = driver(tmp_path, *words)
    assert status == 2
    assert message in errors


def test_a_missing_compiler_is_named(tmp_path):
    status, _, errors = driver(tmp_path, "note_count", *NOTE, env={"PATH": str(tmp_path)})
    assert status == 2
    assert "needs the compiler clang" in errors


def test_the_declaration_brings_its_types_and_its_lifecycle(note):
    declaration = note("note_render").declaration()
    for part in ("NOTE_MARKED", "(*note_sink)", "note *note_parse(", "void note_free("):
        assert part in declaration
    assert "Counts the words" in note("note_count").documentation()
    assert note("note_count").declarations(["note_fre"]) == {
        "note_free": "void note_free(note *note);"
    }
