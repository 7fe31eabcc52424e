import pytest

# Each statement is one command line, so that a table of them needs only one process.
EXECUTE = """
import getpass, io, locale, logging, os, pathlib, shutil, signal, socket, subprocess, sys
import tempfile, threading, time, warnings
seen = []
def main():
    exec(sys.argv[1])
"""

HARMLESS = [
    "sys.exit('bad usage')",
    "os._exit(3)",
    "raise KeyboardInterrupt",
    "os.kill(os.getpid(), signal.SIGTERM)",
    "input('Sure?')",
    "io.TextIOWrapper(sys.stdin.buffer).read(); assert sys.stdin.closed",
    "getpass.getpass()",
    "open('/dev/tty').read()",
    "print('\\udcff'); sys.stdout.buffer.write(b'\\xff'); os.write(sys.stderr.fileno(), b'x')",
    "assert sys.stdin.buffer.read() == b'' and tuple(shutil.get_terminal_size()) == (80, 24)",
    "shutil.copy2('sample.txt', 'copy'); pathlib.Path('copy').touch(); os.chmod('copy', 0o600)",
    "time.sleep(0.01); tempfile.mkstemp(); pathlib.Path.home().joinpath('.rc').write_text('')",
    "subprocess.run(['true'])",
    "os.fork()",
    "import multiprocessing; multiprocessing.Pool(2)",
    "socket.socket()",
    "for pause in 0, 0, 999:\n try: socket.socket()\n except OSError: time.sleep(pause)",
    "try: socket.socket()\nexcept OSError as error: raise RuntimeError('offline') from error",
    "try: socket.socket()\nexcept OSError as error: text = str(error)\nraise RuntimeError(text)",
]

LEAKS = {
    "os.remove('sample.txt'); open('new', 'w')": "open('sample.txt'); open('new', 'x')",
    "open('sample.json', 'w').write('x')": "import json; json.load(open('sample.json'))",
    "shutil.rmtree(os.getcwd())": "open('folder/inner.txt')",
    "os.chdir('folder')": "open('sample.txt')",
    "os.environ['LEAK'] = '1'": "assert 'LEAK' not in os.environ",
    "sys.path.clear()": "import colorsys",
    "sys.stderr.close(); os.close(1)": "print(file=sys.stderr); os.write(1, b'x')",
    "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), 'ascii')": "print('é')",
    "logging.basicConfig(level=1)": "assert not logging.root.handlers and logging.root.level > 1",
    "warnings.simplefilter('error')": "warnings.warn('old')",
    "sys.setrecursionlimit(60)": "assert sys.getrecursionlimit() > 60",
    "os.umask(0o777)": "assert os.umask(0o22) != 0o777",
    "signal.signal(signal.SIGTERM, print)": "assert signal.getsignal(signal.SIGTERM) != print",
    "import faulthandler; faulthandler.dump_traceback_later(0.1, exit=True)": "time.sleep(0.2)",
    "seen.append(1)": "assert not seen",
}


def test_ordinary_endings_and_refusals_are_no_failures(replayer):
    run = replayer(EXECUTE)
    assert [(line, failure.message) for line in HARMLESS if (failure := run(line))] == []


def test_one_input_leaves_nothing_for_the_next(replayer):
    run = replayer(EXECUTE)
    failures = [(leak, run(leak) or run(witness)) for leak, witness in LEAKS.items()]
    assert [(leak, failure.message) for leak, failure in failures if failure] == []


def test_a_write_outside_is_refused_and_counted(explore, tmp_path):
    report = explore(f"def main(): open({str(tmp_path / 'outside')!r}, 'w')", runs=5)
    assert report["failures"] == []
    assert report["refused"] > 0
    assert not (tmp_path / "outside").exists()


def test_errors_that_a_user_would_see_are_failures(replayer):
    run = replayer(EXECUTE)
    hidden_refusal = "try: socket.socket()\nexcept OSError: pass\n[][0]"
    assert run("open('missing')").exception == "FileNotFoundError"
    assert run("os.chmod('missing', 0)").exception == "FileNotFoundError"
    assert run("time.sleep(-1)").exception == "ValueError"
    assert run("sys.stdout.close(); print()").exception == "ValueError"
    assert run(hidden_refusal).exception == "IndexError"
    assert run("threading.Thread(target=lambda: 1 / 0).start()").exception == "ZeroDivisionError"


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("while True: step()", "timeout"),
        ("time.sleep(3600)", "timeout"),
        ("with contextlib.suppress(BaseException): time.sleep(3600)", "timeout"),
        ("threading.Event().wait()", "timeout"),
        ("bytearray(3 << 30)", "out-of-memory"),
    ],
)
def test_a_runaway_is_placed_in_its_function(replayer, body, check):
    source = f"""
        import contextlib, threading, time
        def step(): return sum(range(99))
        def work():
            {body}
        def main(): work()
    """
    failure = replayer(source, timeout=0.3)()
    assert failure.identity == (check, "tool.py:work")
    assert "after 60 s" not in failure.message  # Its own watchdog has caught it.


def test_a_sleep_that_was_asked_for_is_no_hang(replayer):
    run = replayer("import sys, time\ndef main(): time.sleep(float(sys.argv[1]))")
    assert run("1000") is None


def test_leaked_state_neither_fakes_nor_masks_a_bug(explore):
    source = """
        import argparse
        parser = argparse.ArgumentParser()
        def main():
            parser.add_argument("--parts", type=int, default=1)
            print(12 / parser.parse_args().parts)
    """
    assert [failure["exception"] for failure in explore(source)["failures"]] == [
        "ZeroDivisionError"
    ]


@pytest.mark.parametrize(("harmless_rows", "refused"), [(0, 8), (20, 16)])
def test_a_global_that_has_all_later_lines_refused_does_not_end_the_search(
    explore, harmless_rows, refused
):
    source = """
        import sys, time
        time.sleep(0.04)  # Too slow to be imported again as a matter of course.
        USED = set()
        def main():
            if "bad" in sys.argv:
                sys.exit("that is no word of mine")
            USED.update(sys.argv[1:])
            if {"-q", "-v"} <= USED:
                sys.exit("these two conflict")
            assert sys.argv[1:] != ["last"]
    """
    lines = [["a"]]
    for row in range(harmless_rows):
        lines += [*(["bad", str(row), str(it)] for it in range(16)), ["good", str(row)]]
    lines += [["-q"], *(["-v", str(it)] for it in range(refused)), ["last"]]
    (failure,) = explore(source, runs=len(lines), lines=lines)["failures"]
    assert failure["exception"] == "AssertionError"
