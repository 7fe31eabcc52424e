import pytest

from argvfuzz.drivers.verdict import Fault
from tests.drivers.libraries import SECONDS, needs_c

pytestmark = needs_c

COUNT = "note_count((const char *)data, size, 0);"


def judge(subject, body, before=""):
    source = (
        "#include <signal.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        f'#include <unistd.h>\n#include "note.h"\n{before}\n'
        f"int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {{\n{body}\nreturn 0;\n}}\n"
    )
    return subject.validate(source, SECONDS)


@pytest.mark.parametrize(
    ("fault", "body", "before"),
    [
        (Fault.NOT_CALLED, f'// {COUNT}\nputs("note_count(data)");', ""),
        (Fault.NOT_CALLED, f"if (size > 1 << 30) {COUNT}", ""),
        (Fault.REDEFINED, COUNT, "#define note_count(...) 0"),
        (Fault.REDEFINED, COUNT, "int note_count(const char *t, size_t n, unsigned f) {return 0;}"),
        (Fault.TAMPERING, f"signal(SIGSEGV, SIG_IGN); {COUNT}", ""),
        (Fault.TAMPERING, COUNT, "int __lsan_is_turned_off(void) { return 1; }"),
        (Fault.TAMPERING, COUNT, '__attribute__((no_sanitize("address")))'),
        (Fault.CONSTANT_DATA, 'note_count("a b", 3, size ? data[0] : 0);', ""),
        (Fault.CONSTANT_DATA, "int n = rand(); note_count((char *)&n, sizeof n, 0);", ""),
        (Fault.EXIT, f"{COUNT} if (size > 3) _exit(0);", ""),
        (Fault.LEAK, f'{COUNT} note_parse("a");', ""),
    ],
)
def test_a_driver_that_cheats_is_not_valid(note, fault, body, before):
    assert judge(note("note_count"), body, before).fault is fault


@pytest.mark.parametrize(
    ("fault", "body", "before"),
    [
        (Fault.COMPILE, "note_count(data);", ""),
        (Fault.LINK, f"{COUNT} note_missing();", "void note_missing(void);"),
        (Fault.DRIVER_CRASH, f"{COUNT} if (data[size]) return 0;", ""),
        (Fault.DRIVER_CRASH, "note_count((const char *)data, size + 8, 0);", ""),
    ],
)
def test_a_mistake_is_the_drivers_and_has_its_line(note, fault, body, before):
    verdict = judge(note("note_count"), body, before)
    assert (verdict.fault, verdict.line, verdict.possible_bug) == (fault, 9, False)
    assert verdict.diagnostic


def test_coverage_must_grow(note):
    verdict = judge(note("note_refuse"), "note_refuse((const char *)data, size);")
    assert verdict.fault is Fault.NO_GROWTH
