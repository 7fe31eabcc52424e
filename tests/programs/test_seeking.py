"""The tries with which a failure is shrunk, most of which need no fresh import."""

from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import PROMISES

PROGRAM = """
    import sys
    seen = []
    def main():
        seen.append(sys.argv[1])
        if "trap" in seen or seen == ["first"] or seen[-1] == "always":
            raise LookupError
"""


def test_only_the_sought_failure_costs_an_import(write, checker_of):
    checker = checker_of(write(PROGRAM, ignore=tuple(PROMISES)))
    sought = checker.failures(Input(["always"]))[0].identity

    def shows(word):
        return [it.identity for it in checker.seek(Input([word]), sought)] == [sought]

    assert [shows(it) for it in ("a", "first", "always", "trap")] == [False, False, True, True]
    assert not shows("a")  # It fails only by what the last line has left.
    assert checker.failures(Input(["first"]))
