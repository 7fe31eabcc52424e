"""Plain Atheris with a dictionary, or Hypothesis, on one case, in argvfuzz's sandbox.

Each is told how to call the target and gets the words of its --help. On finding the case's bug it
prints the seconds that this took, and exits.

    python peer.py atheris|hypothesis CASE_JSON SEED SECONDS SCRATCH PATH...
"""

import contextlib
import importlib
import io
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from argvfuzz.execute.sandbox import Rules, confine
from argvfuzz.inputs.codec import decode

Run = Callable[[list[str]], str]

COMMON = ["", ".", "0", "1", "-1", "x", "{}", "[]", "a=b", "a.py", "--"]


def caller(case: dict[str, Any]) -> Callable[[list[str]], object]:
    module, _, attribute = case["target"].partition(":")
    f = getattr(importlib.import_module(module), attribute)
    if case["kind"] == "argparse-factory":
        return lambda argv: f().parse_args(argv)
    if case["kind"] == "click":
        return lambda argv: f.main(args=argv, prog_name="prog")
    call = compile(case.get("call", "f()"), "<call>", "eval")
    return lambda argv: eval(call, {"f": f, "argv": argv, "prog": "prog"})


def runner(case: dict[str, Any], report: int) -> Run:
    started = time.monotonic()
    call = caller(case)

    def run(argv: list[str]) -> str:
        sink = io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")
        sys.argv[:] = ["prog", *argv]
        sys.stdin, sys.stdout, sys.stderr = io.TextIOWrapper(io.BytesIO()), sink, sink
        try:
            with contextlib.suppress(SystemExit):
                call(list(argv))
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            frame = f"{os.path.basename(last.filename)}:{last.name}"
            if (type(error).__name__, frame) == (case["exception"], case["frame"]):
                os.write(report, f"{time.monotonic() - started}\n".encode())
                os._exit(0)
        with contextlib.suppress(ValueError):
            sink.seek(0)
            return sink.read()
        return ""

    return run


def help_words(run: Run) -> list[str]:
    return sorted({*re.findall(r"-{0,2}[A-Za-z][\w-]*", run(["--help"])), *COMMON})


def with_atheris(case: dict[str, Any], seed: int, seconds: int, report: int) -> None:
    import atheris

    with atheris.instrument_imports():
        run = runner(case, report)
        words = help_words(run)
    with open("words.dict", "w") as file:
        file.writelines(f'"{word}\\x00"\n' for word in words)
    flags = ["-dict=words.dict", f"-seed={seed}", f"-max_total_time={seconds}", "-timeout=5"]
    atheris.Setup(["peer", *flags, "-len_control=0", "-max_len=128"], lambda d: run(decode(d)))
    atheris.Fuzz()


def with_hypothesis(case: dict[str, Any], seed: int, seconds: int, report: int) -> None:
    run = runner(case, report)
    import hypothesis
    from hypothesis import strategies as st

    words = help_words(run)
    flags = st.sampled_from([word for word in words if word.startswith("-")])
    text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
    word = st.one_of(flags, st.sampled_from(words), st.sampled_from(COMMON), text)
    deadline = time.monotonic() + seconds

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.lists(word, max_size=8))
    def check(argv: list[str]) -> None:
        if time.monotonic() > deadline:
            os._exit(0)
        run(argv)

    check()


def main(peer: str, case: str, seed: str, seconds: str, scratch: str, *path: str) -> None:
    report = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, COLUMNS="80")
    with open("a.py", "w") as file:
        file.write("import sys\nimport os\n")
    sys.path[:0] = path
    confine(Rules(scratch))
    fuzz = {"atheris": with_atheris, "hypothesis": with_hypothesis}[peer]
    fuzz(json.loads(case), int(seed), int(seconds), report)


if __name__ == "__main__":
    main(*sys.argv[1:])
