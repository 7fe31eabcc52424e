"""An input's threads hold up neither that input nor the later ones."""

import pytest

SOURCE = """
import queue, sys, threading, time
def spin():
    while True: pass
def stubborn():
    try: spin()
    except BaseException: spin()
def start(work, count, daemon=False):
    threads = [threading.Thread(target=work, daemon=daemon) for _ in range(count)]
    for thread in threads: thread.start()
    return threads
def joined():
    gate = threading.Event()
    threads = start(lambda: (gate.wait(), spin()), 12)
    gate.set()
    threads[0].join()
def left(): start(stubborn, 2)
def daemons(): start(spin, 2, True), spin()
def blocked(): start(queue.Queue().get, 20)
def too_many(): start(queue.Queue().get, 100_000)
def many():
    gate = threading.Event()
    start(gate.wait, 200), gate.set(), [][0]
def alone():
    for _ in range(1000):
        if threading.active_count() > 1: time.sleep(0.0001)
    assert threading.active_count() == 1
    sys.settrace(lambda *_: None)
    (lambda: None)()
def main(): globals()[sys.argv[1]]()
"""


@pytest.mark.parametrize("way", ["joined", "left", "daemons", "blocked"])
def test_the_threads_of_an_input_that_hangs_end_with_it(replayer, way):
    run = replayer(SOURCE, timeout=0.2)
    assert (run(way).check, run("alone")) == ("timeout", None)


def test_running_out_of_threads_is_no_hang_and_leaves_none(replayer):
    run = replayer(SOURCE)
    assert (run("too_many"), run("alone")) == (None, None)


def test_stacks_do_not_use_up_an_input_s_memory(replayer):
    assert replayer(SOURCE)("many").exception == "IndexError"


def test_each_run_puts_off_the_engine_s_alarm(replayer):
    source = """
        import _signal, sys
        def main():
            if sys.argv[1:]:
                _signal.setitimer(_signal.ITIMER_REAL, 100, 1000)
            else:
                assert _signal.getitimer(_signal.ITIMER_REAL)[0] > 1000
    """
    run = replayer(source)
    assert (run().exception, run("set"), run()) == ("AssertionError", None, None)
