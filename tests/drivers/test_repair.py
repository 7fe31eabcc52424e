"""The strategies that use a model, against a scripted server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from argvfuzz.drivers.prompts import code_in
from argvfuzz.drivers.python.subject import PythonSubject
from tests.drivers.libraries import NOTE, NOTES, driver, needs_c, needs_model, python_driver

pytestmark = needs_model

KEY = "sk-test-0123456789abcdef"
CATCH = "try:\n    notes.parse({})\nexcept {}:\n    pass"


def fenced(source):
    return f"Here it is.\n```python\n{source}```\nGood luck."


GOOD = fenced(python_driver(CATCH.format("text", "notes.NoteError")))
REFUSALS = [f"No, for the {count}th time." for count in range(10)]


class Script(BaseHTTPRequestHandler):
    """A reply is a text, a (text, finish reason), a status, a [status, body], or None to stall.

    The last one is repeated.
    """

    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
        server.organizations.append(self.headers["OpenAI-Organization"])
        if isinstance(reply, list):
            status, body = reply
        elif reply is None:
            server.released.wait()
            return
        elif isinstance(reply, int):
            status, body = reply, {"error": {"message": f"No: {server.keys[-1]}"}}
        else:
            text, reason = reply if isinstance(reply, tuple) else (reply, "stop")
            choice = {"message": {"role": "assistant", "content": text}, "finish_reason": reason}
            usage = {"prompt_tokens": 300, "completion_tokens": 100}
            status, body = 200, {"choices": [choice], "usage": usage}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Script) as server:
        server.requests, server.keys, server.organizations = [], [], []
        server.released = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def ask(server, tmp_path):
    def ask(replies, strategy, *words, function=("notes:parse", *NOTES), key=KEY):
        server.replies = replies
        url = f"http://127.0.0.1:{server.server_port}/v1"
        flags = ["--strategy", strategy, "--model", "scripted", "--base-url", url]
        return driver(tmp_path / "out", *function, *flags, *words, env={"OPENAI_API_KEY": key})

    return ask


def prompts(server):
    return [request["messages"][-1]["content"] for request in server.requests]


def saved(tmp_path):
    return "".join(path.read_text() for path in (tmp_path / "out").rglob("*.*"))


def test_each_failure_gets_its_own_repair(ask, server, tmp_path):
    checker = tmp_path / "checker.py"
    checker.write_text(
        "def check(source, result):\n"
        "    print('noise')\n"
        "    return None if 'strict' in source and result['runs'] else 'pass strict too'\n"
    )
    script = [
        ("no-code", "I would rather not.", "one fenced code block"),
        ("cut-off", (GOOD[:60], "length"), "shorter"),
        ("compile", fenced(python_driver("notes.parse(text))")), "unmatched ')'"),
        ("driver-crash", fenced(python_driver("notes.parse(text[0])")), "def parse(text: str"),
        ("library-crash", fenced(python_driver("notes.parse(None)")), "precondition"),
        ("swallowed", fenced(python_driver(CATCH.format("text", "Exception"))), "Catch only"),
        ("constant-data", fenced(python_driver("notes.parse('a')")), "bytes of the input"),
        ("checker", GOOD, "pass strict too"),
        (None, GOOD.replace("(text)", "(text, strict=True)"), None),
    ]
    status, result, _ = ask([reply for _, reply, _ in script], "iter-ba", "--checker", checker)
    assert (status, result["valid"], result["rounds"]) == (0, True, 1)
    assert result["tokens"]["total"] == 400 * len(script)
    for (_, _, advice), prompt in zip(script[:-1], prompts(server)[1:], strict=True):
        assert advice in prompt
    record = json.loads(Path(result["records"], "round-1.json").read_text())
    assert [each["verdict"]["fault"] for each in record["attempts"]] == [s[0] for s in script]
    assert "strict=True" in Path(result["driver"]).read_text()
    assert set(server.keys) == {f"Bearer {KEY}"}


@needs_c
def test_a_c_repair_gives_the_line_and_the_functions_near_it(ask, server, tmp_path):
    (tmp_path / "use.c").write_text("void tidy(note *kept) {\n  note_free(kept);\n}\n")
    reply = (
        '```c\n#include <stdio.h>\n#include "note.h"\n'
        "int LLVMFuzzerTestOneInput(const char *data, size_t size) {\n"
        "  note_free(note_parse(data), size);\n}\n```"
    )
    words = ["--examples", tmp_path, "--max-rounds", "1", "--max-iterations", "2"]
    status, result, _ = ask([reply], "iter-all", *words, function=("note_parse", *NOTE))
    assert (status, result["verdict"]["fault"]) == (1, "compile")
    repair = prompts(server)[1].partition("The failing line")[2]
    for part in ("note_parse(data), size);", "too many arguments", "void note_free(", "(kept);"):
        assert part in repair


@pytest.mark.parametrize(
    ("strategy", "told"),
    [("naive", 0), ("bactx", 1), ("doctx", 3), ("ugctx", 4), ("iter-ba", 1), ("iter-all", 4)],
)
def test_a_strategy_tells_only_what_it_should(ask, server, tmp_path, strategy, told):
    (tmp_path / "guide.md").write_bytes(b"\xef\xbb\xbfUse parse with care.\r\n")
    (tmp_path / "use.py").write_text("def show():\n    print(notes.parse('sample'))\n")
    words = ["--docs", tmp_path / "guide.md", "--examples", tmp_path, "--no-validate"]
    assert ask([GOOD], strategy, *words)[0] == 0
    parts = ["strict: bool", "Split a note", "with care", "'sample'"]
    assert [part for part in parts if part in prompts(server)[0]] == parts[:told]


@pytest.mark.parametrize(("strategy", "requests"), [("iter-ba", 6), ("bactx", 2)])
def test_rounds_start_afresh_and_end(ask, server, strategy, requests):
    status, result, _ = ask(REFUSALS, strategy, "--max-rounds", "2", "--max-iterations", "3")
    assert (status, result["driver"], result["rounds"]) == (1, None, 2)
    assert len(server.requests) == requests
    assert prompts(server)[requests // 2] == prompts(server)[0]


def test_a_repeated_reply_ends_its_round(ask, server):
    status, result, _ = ask([fenced("print(")], "iter-ba", "--max-rounds=2")
    assert (status, result["rounds"], len(server.requests)) == (1, 2, 4)


def test_the_valid_driver_that_covers_most_is_kept(ask, server):
    def calling(*lines):
        return fenced(python_driver(CATCH.format("text", "notes.NoteError") + "".join(lines)))

    more = calling("\nnotes.refuse(text)", "\nif data: list(notes.words(text)), notes.main([])")
    status, result, _ = ask([more, "No.", "No.", calling()], "improve")
    assert (status, result["rounds"]) == (0, 3)
    assert "A driver that works" in prompts(server)[0]
    assert "notes.words" in prompts(server)[1]
    assert "notes.words" in Path(result["driver"]).read_text()


def test_a_lone_function_gets_the_templates_boilerplate_and_a_copy_is_not_tried(ask):
    function = (
        "def TestOneInput(data):\n    text = data.decode(errors='replace')\n\n    try:\n"
        "        notes.parse(text)\n    except notes.NoteError:\n        pass\n"
        "    if data: list(notes.words(text)), notes.main([])\n"
    )
    status, result, _ = ask([fenced(function)], "improve", "--max-rounds=2")
    source = Path(result["driver"]).read_text()
    [copy] = json.loads(Path(result["records"], "round-2.json").read_text())["attempts"]
    assert (status, copy["verdict"]) == (0, None)
    assert function in source
    assert "atheris.Fuzz()" in source


def test_a_model_that_writes_nothing_valid_leaves_the_templates_driver(ask):
    status, result, _ = ask([fenced("print(")], "improve", "--max-rounds=1")
    assert (status, result["valid"]) == (0, True)
    assert "print(" not in Path(result["driver"]).read_text()


def test_the_token_cap_stops_the_search(ask, server):
    status, result, _ = ask(["No."], "iter-ba", "--max-tokens", "900", key="")
    assert (status, result["tokens"]["total"]) == (1, 800)
    assert "token cap" in result["stopped"]
    assert server.requests[1]["max_tokens"] < 500


@pytest.mark.parametrize(
    ("failure", "message"), [(401, "refused the key"), (429, "rate limit"), (404, "answered 404")]
)
def test_a_refusal_loses_nothing_and_never_shows_the_key(ask, tmp_path, failure, message):
    status, _, errors = ask([fenced(f"import atheris  # {KEY} (\n("), failure], "iter-ba")
    assert status == 2
    assert message in errors
    assert "does not compile" in saved(tmp_path)
    assert KEY not in errors + saved(tmp_path)


def choice(reason, **message):
    return [200, {"choices": [{"message": message, "finish_reason": reason}]}]


@pytest.mark.parametrize(
    ("reply", "status", "message"),
    [
        (choice("stop", refusal="Not that."), 1, "The model refused: Not that."),
        (choice("content_filter"), 1, "content filter withheld"),
        ([200, {"error": {"message": "overloaded"}}], 2, "but with an error: overloaded"),
        ([200, {"choices": []}], 2, "no choices"),
        ([403, {"error": {"message": "No.", "code": "model_not_found"}}], 2, 'no model "scripted"'),
        (None, 2, "gave no answer in 2 s"),
    ],
)
def test_each_way_to_give_no_answer_has_its_message(ask, monkeypatch, reply, status, message):
    if reply is None:
        monkeypatch.setattr("argvfuzz.drivers.model._MOST_SECONDS", 2)
    ended, _, errors = ask([reply], "naive", "--max-rounds=1", "--no-validate")
    assert ended == status
    assert message in errors


def test_a_reply_may_use_all_of_the_cap_that_the_model_allows(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    too_large = [400, {"error": {"message": "max_tokens is too large"}}]
    assert ask([too_large, GOOD], "naive", "--max-tokens=90000", "--no-validate")[0] == 0
    assert server.requests[0]["max_tokens"] > 80_000
    assert "max_tokens" not in server.requests[1]
    assert server.organizations == [None, None]


def test_the_key_never_reaches_the_target(ask):
    reply = fenced(python_driver("notes.secret(text)"))
    assert ask([reply], "naive", function=("notes:secret", *NOTES))[0] == 0


def test_there_is_no_default_address(tmp_path):
    words = ["notes:parse", "--strategy", "naive", "--model", "m"]
    status, _, errors = driver(tmp_path, *words, env={"OPENAI_BASE_URL": None})
    assert status == 2
    assert "--base-url" in errors


def test_a_broken_checker_is_an_error_with_its_line(tmp_path):
    (tmp_path / "checker.py").write_text("\n1 / 0\n")
    status, _, errors = driver(tmp_path, "notes:parse", "--checker", tmp_path / "checker.py")
    assert status == 2
    assert "checker.py:2: the checker raised ZeroDivisionError" in errors


@pytest.mark.parametrize(
    "reply",
    [
        "import atheris",
        "```sh\npip install it\n```\r\n```py\r\nimport atheris\r\n```",
        "```py\nimport atheris\n```\nRun it:\n```sh\npip install atheris\npython driver.py\n```",
        "<think>```\natheris?\n```</think>\n1. So:\n   ```\n   import atheris\n   ```",
        "Here: ```python\nimport atheris```",
    ],
)
def test_code_is_found_in_a_reply(reply):
    assert code_in(reply, PythonSubject.language) == "import atheris\n"
