from dataclasses import replace

from argvfuzz.observe import identity
from argvfuzz.observe.failure import Failure, Identity
from argvfuzz.observe.identity import are_one, died, is_same, raised, stopped

DUMP = b'Current thread (most recent call first):\n  File "/src/tool.py", line 3 in main\n'


def twice(first, second):
    print(1 / first)
    first = second
    print(1 / first)


def failure_of(*numbers):
    try:
        twice(*numbers)
    except ZeroDivisionError as error:
        return raised(error)


def test_two_signals_in_one_function_are_two_findings():
    assert died(-11, DUMP).place == "SIGSEGV in tool.py:main"
    assert died(-6, DUMP).place == "SIGABRT in tool.py:main"


def test_a_wait_that_the_first_sample_ends_keeps_its_place():
    def dump(callee, caller):
        frames = callee, (identity.__file__, caller), (identity.__file__, "serve")
        lines = (f'  File "{file}", line 3 in {name}\n' for file, name in frames)
        return "Stack (most recent call first):\n" + "".join(lines)

    log = dump(("/src/tool.py", "main"), "check") + dump(("/src/tool.py", "main"), "check_again")
    assert stopped("timeout", "", log.encode()).place == "tool.py:main"


def test_running_out_of_memory_without_a_stack_is_no_second_finding():
    here, there, nowhere = (Identity("out-of-memory", it) for it in ("a.py:f", "a.py:g", ""))
    assert [are_one(here, it) for it in (here, nowhere, there)] == [True, True, False]
    assert not are_one(Identity("timeout", "a.py:f"), Identity("timeout", ""))


def test_two_statements_with_one_text_are_two_findings():
    first, second = failure_of(0, 1), failure_of(1, 0)
    assert first.place == "ZeroDivisionError in test_identity.py:twice: print(1 / first) #1"
    assert not is_same(first, second)


def test_two_keys_of_one_statement_are_two_findings():
    places = []
    for settings in {}, {"tool": {}}:
        try:
            print(settings["tool"]["name"])
        except KeyError as error:
            places.append(raised(error).place.rpartition(" ")[2])
    assert places == ["#1", "#2"]


def test_the_places_of_the_first_release_are_recognised():
    failure = failure_of(1, 0)
    for statement in "", ": print(1 / first)":
        place = f"ZeroDivisionError in test_identity.py:twice{statement}"
        assert is_same(replace(failure, place=place), failure)
        assert not is_same(replace(failure, place=place.replace("twice", "once")), failure)
    stored = Failure("signal", "tool.py:main", "the process was killed: Segmentation fault", ())
    assert is_same(stored, died(-11, DUMP))
    assert not is_same(stored, died(-6, DUMP))
    assert is_same(Failure("signal", "", "the process ended with status 3", ()), died(3, b""))
