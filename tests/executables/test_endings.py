"""Each way to end, in a real program: whether it is a finding, and which."""

import os
import subprocess

from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker
from tests.executables.building import PROGRAMS, build, needs, needs_rust
from tests.project import needs_sandbox

pytestmark = needs_sandbox

FAKE_REPORT = "==1==ERROR: AddressSanitizer: x\nSUMMARY: AddressSanitizer: heap-buffer-overflow\n"
FAKE_PANIC = "panic: old\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/old.go:3\n"


def assert_endings(program, expected, timeout=30.0):
    """`expected` has a line's check, kind and frame, or None for no finding."""
    found = {}
    with Checker(resolve(str(program), Spec(timeout=timeout))) as checker:
        for line in expected:
            failures = checker.failures(line if isinstance(line, Input) else Input(line.split()))
            found[line] = next(((it.check, it.exception, it.frame) for it in failures), None)
    assert found == expected


@needs("clang")
def test_c(tmp_path, tmp_path_factory):
    program = build("endings.c", tmp_path / "endings", "-w")
    overflow = ("sanitizer", "heap-buffer-overflow", "endings.c:overflow")
    needy = ("signal", "SIGABRT", "endings.c:main")
    assert_endings(
        program,
        {
            "overflow": overflow,
            "quietly": overflow,
            Input(["last", ""]): ("sanitizer", "heap-buffer-overflow", "endings.c:main"),
            "free": ("sanitizer", "heap-use-after-free", "endings.c:after_free"),
            "null": ("signal", "SIGSEGV", "endings.c:follow"),
            "handler": ("signal", "SIGSEGV", "endings.c:follow"),
            "resend": ("signal", "SIGSEGV", "endings.c:follow"),
            "give-up": ("signal", "SIGSEGV", "endings.c:follow"),
            **dict.fromkeys(("guard", "probe", "serve")),
            "daemon": overflow,
            "permit": ("signal", "SIGABRT", "endings.c:permit"),
            Input(["say", FAKE_REPORT, "fail"]): None,
            Input(["say", FAKE_PANIC, "fail", "twice"]): None,
            "assert": ("signal", "SIGABRT", "endings.c:insist"),
            "recurse": ("sanitizer", "stack-overflow", "endings.c:ping"),
            "hoard": ("out-of-memory", None, "endings.c:hoard"),
            "flood": ("disk", None, "endings.c:flood"),
            **dict.fromkeys(("leak", "huge", "exit", "terminate", "parent", "remove", "need")),
            Input(["say", FAKE_REPORT]): None,
            Input(["need"], stdin=b"x"): needy,
            Input(["need"], env={"MODE": "1"}): needy,
            Input(["need"], before=[["remove"]]): needy,
            "need again": None,
        },
    )
    hangs = {"spin": "endings.c:spin", "doze": "endings.c:doze", "doze 70": "endings.c:doze"}
    expected = {line: ("timeout", None, frame) for line, frame in hangs.items()}
    asked = dict.fromkeys(("wait 70", "argp --HANG", "argp --HA", "build"))
    assert_endings(program, expected | asked, timeout=0.2)
    (private := tmp_path_factory.mktemp("outside") / "private").touch()
    with Checker(resolve(str(program), Spec(timeout=0.05))) as checker:
        assert [it.check for it in checker.failures(Input(["spawn"]))] == ["timeout"]
        assert not checker.failures(Input(["read", str(private)]), timeout=30)
        assert checker.ending is Ending.REFUSED


@needs("clang")
def test_cxx(tmp_path):
    assert_endings(
        build("shelf.cc", tmp_path / "shelf"),
        {
            "peek": ("sanitizer", "heap-buffer-overflow", "shelf.cc:Shelf::peek"),
            "take": ("signal", "SIGABRT", "shelf.cc:Shelf::take"),
            "huge": None,
        },
    )


@needs("clang")
def test_a_thread_from_before_main_is_there_for_each_input(tmp_path):
    overflow = ("sanitizer", "heap-buffer-overflow", "pool.cc:measure")
    program = build("pool.cc", tmp_path / "pool", "-pthread")
    assert_endings(program, {"first": None, "past": overflow, "last": None})


@needs_rust
def test_rust(tmp_path):
    assert_endings(
        build("tally.rs", tmp_path / "tally"),
        {
            "--order backwards": ("exception", "panic", "tally.rs:pick"),
            "d e e p !": ("signal", "SIGSEGV", "tally.rs:descend"),
            "c a u g h t": None,
            "--wrong": None,
        },
    )


@needs("cc")
def test_c_without_the_runtime(tmp_path):
    subprocess.run(["cc", "-w", PROGRAMS / "endings.c", "-o", tmp_path / "plain"], check=True)
    assert_endings(
        tmp_path / "plain",
        {
            "null": ("signal", "SIGSEGV", None),
            "assert": ("signal", "SIGABRT", "endings.c:insist"),
            "daemon null": ("signal", "SIGSEGV", None),
            "exit": None,
            Input(["say", FAKE_REPORT]): None,
            Input(["say", FAKE_REPORT, "fail"]): None,
        },
    )


@needs("clang")
def test_a_sanitizer_without_the_runtime(tmp_path):
    flags = ["-w", "-g", "-fsanitize=address", "-o", tmp_path / "checked"]
    subprocess.run(["clang", PROGRAMS / "endings.c", *flags], check=True)
    overflow = ("sanitizer", "heap-buffer-overflow", "endings.c:overflow")
    assert_endings(tmp_path / "checked", {"quietly": overflow, "daemon": overflow, "guard": None})


@needs("node")
def test_node():
    assert_endings(
        PROGRAMS / "greet.js",
        {
            "--nobody": ("exception", "TypeError", "greet.js:greet"),
            "--file": ("exception", "Error", "greet.js:<anonymous>"),
            "--outside": None,
            "--fail": None,
        },
    )


@needs("go")
def test_go(tmp_path):
    command = ["go", "build", "-o", tmp_path / "slice", PROGRAMS / "slice.go"]
    subprocess.run(command, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    assert_endings(
        tmp_path / "slice",
        {
            "last": ("exception", "panic", "slice.go:list.last"),
            "pad": ("exception", "panic", "slice.go:pad"),
            "other": None,
        },
    )
