"""Which of the files that a program has read are worth changing."""

from argvfuzz.execute.executor import Outcome
from argvfuzz.observe.access import Access
from argvfuzz.search.places import Places
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import Syntax


def test_a_refused_file_gives_way_to_one_that_gets_far_deeper():
    syntax = Syntax("tool", Guide())
    syntax.ensure_operands(syntax.root)
    places, plain = Places(syntax), Line(syntax.root)

    def read(name, status, depth):
        line = plain.setting(syntax.root.operands[0], name).holding(name, b"a")
        outcome = Outcome(status, coverage=(1 << depth) - 1, access=Access(read=(name,)))
        return [place for place, _ in places.reads(line.input(), line, outcome, plain)]

    [refused], [plain_text] = read("a.py", 1, 10), read("a.txt", 0, 10)
    [deep] = read("a.ics", 0, 30)
    assert [it.is_dropped for it in (refused, plain_text, deep)] == [True, False, False]
    assert read("a.csv", 1, 10) == []
