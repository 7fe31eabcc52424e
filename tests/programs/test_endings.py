"""Small programs, each a function, and the error that each has to be blamed for."""

import sys

import pytest

PRELUDE = """
import asyncio, atexit, contextlib, logging, multiprocessing, os, pathlib, select, signal, socket
import subprocess, sys, tempfile, threading, time, traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
def slip(*_): return [][0]
def stumble(*_): return {}["key"]
def missing(): open("missing")
def main(): return globals()[sys.argv[1]]()
"""

CATCH_ALLS = """
def traceback_and_status_0():  # FileNotFoundError
    try: missing()
    except Exception: traceback.print_exc()
def logged():  # FileNotFoundError
    try: missing()
    except BaseException:
        logging.exception("failed")
        return 1
def one_line():  # IndexError
    try: slip()
    except Exception as error: sys.exit(f"error: {error}")
def bare_and_vague():  # IndexError
    try: slip()
    except:
        print("Sorry.", file=sys.stderr)
        os._exit(70)
def status_set_for_later():  # KeyError
    try: stumble()
    except OSError: status = 2
    except Exception as error:
        print(error)
        status = 1
    print("See the log.")
    sys.exit(status)
def told_after_the_handler():  # IndexError
    try: slip()
    except Exception as error: text = f"error: {error}"
    return text
def traceback_after_the_handler():  # FileNotFoundError
    try: missing()
    except Exception: text = traceback.format_exc()
    sys.exit(text)
@contextlib.contextmanager
def politely():
    try: yield
    except Exception as error: raise SystemExit(str(error)) from None
def in_a_context_manager():  # IndexError
    with politely(): slip()
def wrapped():  # IndexError
    try:
        try: slip()
        except Exception as error: raise RuntimeError(error)
    except RuntimeError as error:
        print(error)
        return 3
def missing_file_in_one_line():
    with politely(): missing()
def on_purpose():
    with politely(): raise TypeError("give a number")
def by_its_class():
    try: slip()
    except (OSError, LookupError):
        traceback.print_exc()
        sys.exit(1)
def sorted_by_isinstance():
    try: stumble()
    except Exception as error: sys.exit("no such key" if isinstance(error, KeyError) else "?")
def recovered():
    try: slip()
    except Exception: traceback.print_exc()
    print("done")
def recovered_in_a_loop():
    for step in slip, list:
        try: step()
        except Exception as error: print("skipped:", error)
def optional():
    try: return slip()
    except Exception as error:
        print("warning:", error)
        return None
def recovered_then_unhappy():
    optional()
    sys.exit("no match")
"""

ELSEWHERE = """
def late_thread():  # IndexError
    threading.Timer(0.1, slip).start()
def thread_of_a_thread():  # KeyError
    threading.Timer(0.01, lambda: threading.Timer(0.01, stumble).start()).start()
def at_exit_after_an_exit():  # IndexError
    atexit.register(slip, 1)
    sys.exit(3)
def in_a_process():  # KeyError
    multiprocessing.get_context("fork").Process(target=stumble).start()
def in_a_new_interpreter():  # IndexError
    subprocess.run([sys.executable, "-S", __file__, "slip"])
def in_a_fork():  # IndexError
    os.waitpid(os.fork() or slip(), 0)
def in_an_executor():  # KeyError
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        pool.submit(stumble).result()
def after_a_poll():  # IndexError
    child = subprocess.Popen(["sleep", "0.05"])
    while child.poll() is None: time.sleep(0.01)
    slip()
async def slip_later(): slip()
async def start_a_task():
    asyncio.create_task(slip_later())
    await asyncio.sleep(0)
def in_a_task_that_nobody_awaits():  # IndexError
    asyncio.run(start_a_task())
def unregistered():
    atexit.unregister(atexit.register(slip))
def pool_left_open():
    assert multiprocessing.get_context("fork").Pool(1).map(abs, [-1]) == [1]
def executor_left_open():
    ThreadPoolExecutor(1).submit(list)
def status_of_a_fork():
    assert os.waitstatus_to_exitcode(os.waitpid(os.fork() or sys.exit(7), 0)[1]) == 7
def terminated():
    child = multiprocessing.get_context("fork").Process(target=signal.pause)
    child.start(); child.terminate(); child.join()
    assert child.exitcode == -signal.SIGTERM
def traceback_of_another_program():
    subprocess.run([sys.executable, "-S", "-c", "1 / 0"])
if __name__ == "__main__": main()
"""

REFUSALS = """
def address():
    try: return socket.socket().getsockname()[0]
    except OSError: return None
def later_error():  # FileNotFoundError
    address()
    missing()
def settings():
    with contextlib.suppress(OSError): open("/usr/lib/zq.log", "w")
    return {"size": 0}
def later_accident():  # ZeroDivisionError
    found = settings()
    print(1 / found["size"])
def used_at_once():
    address().split(".")
def used_later():
    host = address()
    parts = [host]
    print("host " + parts[0])
def never_set():
    try: link = socket.socket()
    except OSError: print("offline")
    link.close()
def never_made():
    with contextlib.suppress(OSError): os.mkdir("/usr/lib/zq")
    os.listdir("/usr/lib/zq")
def refused_to_a_child():
    subprocess.run(["touch", "/usr/lib/zq"], check=True)
"""

LIMITS = """
def one_endless_file():  # disk
    with open("log", "wb") as file:
        while True: file.write(bytes(1 << 20))
def endless_files():  # disk
    while True:
        with contextlib.suppress(OSError): open(tempfile.mktemp(), "x").close()
def endless_children():  # processes
    while True: os.posix_spawnp("sleep", ["sleep", "600"], os.environ)
def all_is_well_again():
    pathlib.Path("log").write_text("x")
    subprocess.run(["cat", "sample.txt"], check=True)
"""


@pytest.mark.parametrize(
    "source", [CATCH_ALLS, ELSEWHERE, REFUSALS, LIMITS], ids=["catch", "else", "refuse", "limit"]
)
def test_each_program_gets_its_verdict(replayer, source):
    run = replayer(PRELUDE + source, timeout=50)
    heads = [line[4:].partition("():") for line in source.splitlines() if line.startswith("def ")]
    helpers = ("politely", "optional", "address", "settings")
    wanted = {name: rest.partition("# ")[2] for name, _, rest in heads if name not in helpers}
    failures = {name: run(name) for name in wanted}
    got = {name: (it.exception or it.check) if it else "" for name, it in failures.items()}
    assert got == wanted


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_s_fresh_workers_are_watched(replayer, method):
    source = f"""
        import ctypes, multiprocessing, sys
        class Result: pass
        def sound(): return Result()
        def slip(): return [][0]
        def crash(): ctypes.string_at(0)
        if __name__ == "__main__":
            multiprocessing.set_start_method("{method}")
            if sys.argv[1:] == ["pool"]:
                with multiprocessing.Pool(1) as pool: assert type(pool.apply(sound)) is Result
            elif sys.argv[1:]:
                multiprocessing.Process(target=globals()[sys.argv[1]]).start()
    """
    run = replayer(source, "tool.py", timeout=50)
    assert run("pool") is None
    assert [run(it).frame for it in ("slip", "crash")] == ["tool.py:slip", "tool.py:crash"]


@pytest.mark.parametrize(
    "once",
    [
        "multiprocessing.set_start_method('fork')",
        pytest.param(
            "loop = asyncio.get_event_loop(); loop.call_soon(int); loop.close()",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="it makes no loop"),
        ),
        "cProfile.Profile().enable()",
        "os.closerange(3, 4096)",
        "for number in range(3, 300): close(number)",
        "json.dumps = json.loads = None",
        "threading.Thread(target=spin, daemon=True).start(); assert_alone()",
    ],
)
def test_what_a_process_can_do_once_works_for_each_input(replayer, once):
    source = f"""
        import asyncio, contextlib, cProfile, json, multiprocessing, os, sys, threading, time
        def close(number):
            with contextlib.suppress(OSError): os.close(number)
        def spin():
            while True: time.sleep(0.001)
        def assert_alone():
            while threading.active_count() > 3: time.sleep(0.001)
        def main():
            {once}
            assert sys.argv[1:] != ["fail"]
    """
    run = replayer(source)
    assert [run() for _ in range(4)] == [None] * 4
    assert run("fail").exception == "AssertionError"


def test_a_thread_that_serves_all_calls_is_left_to_run(explore):
    source = """
        import queue, sys, threading
        jobs, workers = queue.Queue(), []
        def work():
            while True: jobs.get(), jobs.task_done()
        def main():
            if not workers:
                workers.append(threading.Thread(target=work, daemon=True))
                workers[0].start()
            jobs.put(sys.argv[1:])
            jobs.join()
    """
    assert explore(source, runs=50)["failures"] == []


def test_a_thread_that_is_blocked_for_good_holds_up_no_later_input(replayer):
    source = """
        import sys, threading
        def main():
            if sys.argv[1:]:
                threading.Thread(target=threading.Semaphore(0).acquire).start()
            else:
                sys.settrace(lambda *_: None)
                (lambda: None)()
    """
    run = replayer(source, timeout=0.2)
    assert (run("block").check, run()) == ("timeout", None)


def test_a_script_s_first_input_meets_untouched_libraries(replayer):
    source = """
        import string, sys
        if __name__ == "__main__":
            print(sys.argv[1:], vars(string).pop("octdigits"))
    """
    assert replayer(source, "tool.py")() is None


def test_two_bugs_in_workers_are_placed_there(replayer):
    work = "def work(): multiprocessing.get_context('fork').Pool(1).apply(globals()[sys.argv[2]])"
    run = replayer(PRELUDE + work)
    assert [run("work", it).frame for it in ("slip", "stumble")] == [
        "tool.py:slip",
        "tool.py:stumble",
    ]


def test_what_an_import_made_is_there_for_each_input(replayer, tmp_path):
    (tmp_path / "lazy.py").write_text("import os; os.mkdir(os.path.expanduser('~/.lazy'))")
    source = """
        import atexit, os, shutil, tempfile
        work = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, work)
        with open("made", "x") as file: file.write("1")
        def main():
            import lazy
            os.stat(os.path.expanduser("~/.lazy"))
            open(f"{work}/new", "x")
            assert open("made").read() == "1" and os.stat("sample.txt").st_mode & 0o200
            open("made", "w"), os.chmod("sample.txt", 0o400)
    """
    run = replayer(source)
    assert [run(), run(), run()] == [None] * 3


def test_exit_functions_of_an_import_run_without_breaking_later_inputs(explore):
    source = """
        import argparse, atexit
        log, sizes = open("log", "w"), [1]
        atexit.register(log.close)
        atexit.register(lambda: 1 / sizes[0])
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--size", type=int, default=1)
            sizes[0] = parser.parse_args().size
            print("started", file=log)
    """
    assert [it["exception"] for it in explore(source)["failures"]] == ["ZeroDivisionError"]


@pytest.mark.parametrize(
    "wait",
    [
        "asyncio.run(asyncio.sleep(min(n, 500)))",
        "threading.Timer(n * 60, print).start()",
        "for _ in range(n): time.sleep(1)",
        "subprocess.run(['sleep', str(n)])",
        "select.select([], [], [], n)",
        "lock = threading.Lock(); lock.acquire(); lock.acquire(timeout=n)",
    ],
)
def test_a_wait_is_a_hang_only_if_the_line_does_not_ask_for_it(replayer, wait):
    source = f"def wait():\n n = int(sys.argv[2]) if sys.argv[2:] else 900\n {wait}"
    run = replayer(PRELUDE + source, timeout=0.1)
    assert run("wait", "900") is None
    assert run("wait").check == "timeout"


def test_a_flag_that_asks_for_the_traceback_makes_no_finding(replayer):
    source = """
        import sys
        def main():
            try: open("missing" if "load" in sys.argv else "sample.txt")
            except OSError as error:
                if {"--traceback", "-T", "-qT"} & {*sys.argv}: raise
                sys.exit(str(error))
            try: int("x")
            except ValueError:
                if "--strict" in sys.argv: raise
            if "--verbose" in sys.argv: [][0]
    """
    run = replayer(source)
    assert [run("load", flag) for flag in ("--traceback", "-T", "-qT")] == [None] * 3
    assert run("--strict").exception == "ValueError"
    assert run("--verbose").exception == "IndexError"


def test_fuzzing_skips_timed_waits_to_get_to_what_is_behind_them(explore):
    source = """
        import asyncio, sys, threading
        async def work():
            await asyncio.sleep(2)
            threading.Timer(2, lambda: 1 / 0).start()
        def main(): asyncio.run(work())
    """
    assert explore(source, runs=1)["failures"][0]["exception"] == "ZeroDivisionError"


def test_a_catch_all_that_shows_the_class_and_one_frame_has_shown_a_traceback(replayer):
    run = replayer("""
        import sys, traceback
        class Odd(Exception): pass
        def work(): raise Odd("value")
        def main():
            try: work()
            except Exception:
                *_, frame, message = traceback.format_exception(*sys.exc_info())
                print(message, "(f" + frame.strip()[1:].splitlines()[0] + ")", file=sys.stderr)
                return 1
    """)
    assert run("a").exception == "Odd"


def test_a_crash_of_a_worker_is_a_finding_though_the_program_goes_on(replayer, explore):
    source = """
        import argparse, ctypes, multiprocessing, os
        def work(how):
            if how == "null": ctypes.string_at(0)
            if how == "abort": os.abort()
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--how", choices=["well", "null", "abort"])
            how = parser.parse_args().how
            multiprocessing.get_context("fork").Process(target=work, args=[how]).start()
    """
    places = ["SIGABRT in tool.py:work", "SIGSEGV in tool.py:work"]
    run = replayer(source)
    assert [run(f"--how={it}").place for it in ("abort", "null")] == places
    assert run("--how=well") is None
    assert sorted(it["place"] for it in explore(source, findings=2)["failures"]) == places
