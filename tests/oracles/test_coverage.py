import pytest

from argvfuzz.inputs.input import Input
from argvfuzz.model.line import Cause
from argvfuzz.observe.instruments import Instruments
from argvfuzz.syntax.grammar.examples import patterns
from argvfuzz.syntax.grammar.goals import Goal, GoalTable, goals, numbered_goals
from argvfuzz.targets.spec import Spec
from tests.oracles.lines import OWN, SMALL, salt, sound_target


class Counting(Instruments):
    fuzzing = True

    def declare_goals(self, count):
        self.count, self.shown = count, set()

    def reach(self, goal):
        self.shown.add(goal)


def shown(grammar, line):
    instruments = Counting()
    target = Spec(grammar=SMALL[grammar]).kind.open(instruments, "")
    target.failures(Input(line.split()))
    every = numbered_goals(target.grammar)
    return {str(every[index]) for index in instruments.shown}


def test_a_line_reaches_what_it_shows():
    assert shown("kiln", "-c hook.a=b b -nj4") == {
        "build: spelled b",
        "config: -c with a separate value",
        "config: matches hook.*=*",
        "config: misses alias.*",
        "build dry_run: -n alone",
        "build dry_run: -n in a cluster",
        "build jobs: -j with an attached value",
        "build jobs: -j in a cluster",
    }


def test_a_line_that_breaks_off_reaches_its_cause_alone():
    assert shown("kiln", "build -n -j") == {"Unmodeled for a missing value"}


def test_a_flag_has_a_goal_for_each_form_that_is_possible():
    every = goals(sound_target("quill").grammar)
    assert [goal.form for goal in every if (goal.action, goal.subject) == ("send", "title")] == [
        *("-t with a separate value", "-t with an attached value", "-t in a cluster"),
        *("--title with a separate value", "--title with = and a value", "--title abbreviated"),
        *("--no-title alone", "--no-title abbreviated"),
    ]
    assert Goal("log", "limit", "as a number") in every
    assert Goal("log", "single", "-1 alone") not in every  # That word is the number.


def test_each_cause_is_a_goal_of_some_grammar():
    forms = {goal.form for name in SMALL for goal in goals(sound_target(name).grammar)}
    assert [cause for cause in Cause if f"Unmodeled for {cause.value}" not in forms] == []


@pytest.mark.parametrize("name", OWN)
def test_every_goal_has_a_line_and_no_pattern_is_left_out(name):
    model = sound_target(name).model
    table = GoalTable(model)
    states = [state for state in table.states if table.is_possible(state)]
    assert [str(state.goal) for state in states if table.witness(state) is None] == []
    every = {state.goal for state in states}
    assert len(every) == len(states)
    for layout in model.layouts.values():
        for field in layout.fields.values():
            for pattern in patterns(field):
                assert Goal(layout.owner(field.name), field.name, f"matches {pattern}") in every


@pytest.mark.parametrize("name", ["kiln", "bale"])
def test_suggestions_count_when_they_are_run_and_then_end(name):
    instruments = Counting()
    target = Spec(grammar=SMALL[name]).kind.open(instruments, "")
    while target.suggestion() is None:
        pass
    assert instruments.shown == set()

    target = Spec(grammar=SMALL[name]).kind.open(instruments, "")
    for _ in range(4 * instruments.count):
        if (given := target.suggestion()) is not None:
            assert target.sample(given, salt(given.argv)) is None
    possible = {index for index, goal in enumerate(numbered_goals(target.grammar)) if goal}
    assert instruments.shown == possible
    assert [target.suggestion() for _ in range(4)] == [None] * 4
