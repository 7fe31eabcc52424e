"""A planted fault trips each check, and has one identity wherever it shows."""

import time

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute.python.parser import reading_from
from argvfuzz.inputs.input import Input
from argvfuzz.model.reading import UNMODELED, Reading
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.parser.checks import Checks
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec
from tests.oracles import faults
from tests.oracles.lines import SMALL, random_lines, salt, sound_target


def foreign(fault, grammar="kiln"):
    spec = Spec(grammar=SMALL[grammar], parser=f"tests.oracles.faults:{fault}")
    return spec.kind.open(Instruments(), "")


def own(parse, grammar="kiln"):
    """The bundled parser's target, with `parse` in that parser's place."""
    target = Spec(grammar=SMALL[grammar]).kind.open(Instruments(), "")
    target.checks = Checks(target.model, lambda argv: reading_from(parse(argv)))
    return target


def only_failure(target, line):
    (failure,) = target.failures(Input(line.split(" ")))
    return failure


@pytest.mark.parametrize(
    ("fault", "line", "check", "shown"),
    [
        ("raises", "build ", "exception", "build "),
        ("exits", "build -n", "exception", "build -n"),
        ("remembers", "build", "nondeterministic", "build"),
        ("skips_long_flags", "purge", "undeclared-flag", "--undeclared purge"),
        ("skips_short_flags", "build -n", "undeclared-flag", "-Y build"),
        ("skips_letters", "build -n4", "undeclared-letter", "build -nY4"),
        ("skips_letters", "build -nY", "undeclared-letter", "build -nY"),
        ("folds_case", "test --list", "undeclared-flag", "test --LIST"),
        ("never_removes", "test --list", "disagreement", "test --list"),
        ("gives_up", "cache clear", "disagreement", "purge"),
    ],
)
def test_a_fault_in_a_users_parser_trips_its_check(fault, line, check, shown):
    failure = only_failure(foreign(fault), line)
    assert (failure.check, " ".join(failure.argv)) == (check, shown)


def test_a_disagreement_shows_both_readings():
    failure = only_failure(foreign("never_removes"), "test --list")
    assert failure.message == "an effect is added (run_program)"
    assert failure.readings == {
        "parser": {"action": "test", "fields": {"list": True}, "effects": ["run_program"]},
        "toolgrammar": {"action": "test", "fields": {"list": True}, "effects": []},
    }


def test_the_model_finds_a_misreading_that_no_spelling_explains():
    failure = only_failure(own(faults.never_removes(SMALL["kiln"])), "-qpA test --list")
    assert failure.identity == ("model", "an effect is added")
    assert failure.argv == ("test", "--list")


def test_respelling_finds_a_fault_that_the_line_itself_avoids():
    failure = only_failure(own(faults.drops_the_third_letter(SMALL["kiln"])), "build -nq -4")
    assert failure.identity == ("respelling", "a cluster")
    assert (failure.argv, failure.other) == (("build", "-nq4"), ("build", "-n", "-q", "-4"))


@pytest.mark.parametrize(
    ("fault", "line", "trait"),
    [
        ("strips_values", "b -nj4\n", "white space or a control character"),
        ("strips_values", "restore \té=", "white space or a control character"),
        ("splits_at_the_last_equals", "build --jobs=a=b", "an = in a value"),
        ("splits_at_the_last_equals", "build --color=A=", "an = in a value"),
    ],
)
def test_a_fault_that_needs_an_odd_value_is_named_for_it(fault, line, trait):
    assert only_failure(foreign(fault), line).identity == ("disagreement", trait)


def test_an_undeclared_flag_is_judged_inside_a_wrapped_command():
    target = own(faults.forgives_its_command(SMALL["cloak"]), "cloak")
    failure = only_failure(target, "run kiln --undeclared purge")
    assert failure.identity == ("undeclared-flag", "long flag")


def test_an_invariant_holds_even_if_the_reference_shares_the_fault():
    faulty = faults.skips_long_flags(SMALL["kiln"])
    target = own(faulty)
    target.checks = Checks(target.model, *[lambda argv: reading_from(faulty(argv))] * 2)
    assert only_failure(target, "purge").check == "undeclared-flag"


@pytest.mark.parametrize(
    ("result", "flaw"),
    [
        (None, 'no "action"'),
        ({"action": "melt"}, "an undeclared action"),
        ({"action": "build", "fields": {"heat": True}}, "an undeclared field"),
        ({"action": "build", "fields": {"dry_run": 1}}, "no bool field"),
        ({"action": "build", "fields": {"dry_run": False}}, "no bool field"),
        ({"action": "build", "fields": {"jobs": ["4"]}}, "no string field"),
        ({"action": "build", "fields": {"targets": ["b", "a"]}}, "no set field"),
        ({"action": "build", "fields": {"targets": ["a", "a"]}}, "no set field"),
        ({"action": "build", "fields": {"jobs": None}}, "a field that is no"),
        ({"action": "build", "fields": []}, '"fields"'),
        ({"action": "build", "effects": ["smoke"]}, "an undeclared effect"),
        ({"action": "build", "effects": "network"}, '"effects"'),
        ({"action": "build", "effects": ["write_file", "network"]}, "not sorted"),
        ({"action": "build", "complete": "no"}, '"complete"'),
        ({"action": "build", "commands": [{"action": "run"}]}, '"commands"'),
        ({"action": "build", "commands": [{"program": "?", "action": "a"}]}, "inner program"),
        ({"action": "unmodeled", "effects": ["network"]}, "though it is unmodeled"),
    ],
)
def test_a_result_must_be_one_that_the_grammar_declares(result, flaw):
    failure = only_failure(own(lambda argv: result), "build")
    assert failure.check == "undeclared-result"
    assert flaw in failure.place


def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


@pytest.mark.parametrize(("delay", "checks"), [(spin, ["slow-parse"]), (time.sleep, [])])
def test_slowness_is_cpu_time(delay, checks):
    target = own(lambda argv: (argv == ["x"] and delay(0.03)) or faults.UNMODELED)
    target.checks.parser.most_seconds = 0.02
    assert [failure.check for failure in target.failures(Input(["x"]))] == checks


@pytest.mark.parametrize("parser", ["sound", "consumes_its_argv", "reuses_its_result"])
@pytest.mark.parametrize("grammar", ["kiln", "quill"])
def test_a_sound_parser_has_no_finding(parser, grammar):
    target = foreign(parser, grammar)
    for argv in random_lines(target.vocabulary(), 1, 200):
        assert target.sample(Input(argv), salt(argv)) is None


@pytest.mark.parametrize(
    ("grammar", "line"),
    [
        ("kiln", "build -j 4 -- a"),
        ("kiln", "exec ls -l"),
        ("kiln", "build -j-n4"),
        ("quill", "send -t a -t b --title c --no-title"),
        ("quill", "log -5 -r a b"),
        ("bale", "cvf a b"),
        ("seek", "-say a end -say b end -once nothing ; -never"),
        ("cloak", "run a=b kiln build -j 4"),
    ],
)
def test_a_probe_that_lands_in_a_value_is_no_failure(grammar, line):
    target = sound_target(grammar)
    assert target.checks.parser.read(line.split()) is not UNMODELED
    assert target.failures(Input(line.split())) == []


@pytest.mark.parametrize(
    ("fault", "line"),
    [
        ("raises", "build "),
        ("skips_long_flags", "purge"),
        ("skips_letters", "build -n"),
        ("splits_at_the_last_equals", "build --jobs a=b"),
        ("drops_the_third_letter", "build -nq4"),
        ("strips_values", "build -j4\n"),
        ("never_removes", "test --list"),
        ("gives_up", "purge"),
    ],
)
def test_a_fault_has_few_identities_and_every_sampled_one_replays(fault, line):
    target = foreign(fault)
    inputs = [(line.split(" "), number * 997 * 8) for number in range(200)]
    inputs += [(argv, salt(argv)) for argv in random_lines(target.vocabulary(), 1, 1200)]
    found = {}
    for argv, number in inputs:
        if failure := target.sample(Input(argv), number):
            found[failure.identity] = argv
    assert 1 <= len(found) <= 3
    for identity, argv in found.items():
        assert identity in [failure.identity for failure in target.failures(Input(argv))]


@pytest.mark.parametrize(
    "argv",
    [["build", *["-n"] * 1300], ["build", "-" + "n" * 4000], ["build", *["a"] * 2000]],
    ids=["options", "letters", "operands"],
)
def test_a_long_line_gets_a_bounded_number_of_parses(argv):
    parse, parsed = faults.sound(SMALL["kiln"]), []
    assert own(lambda argv: parsed.append(argv) or parse(argv)).failures(Input(argv)) == []
    assert len(parsed) < 80


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("fails_to_start", "failed on .*kiln.grammar.yaml: ValueError: no such format"),
        ("returns_nothing", "returned None"),
        ("UNMODELED", "is not a function"),
    ],
)
def test_a_parser_that_cannot_be_made_is_the_users_error(name, message):
    with pytest.raises(UserError, match=message):
        foreign(name)


def test_a_bad_grammar_is_the_users_error(tmp_path):
    with pytest.raises(UserError, match=r"missing\.grammar\.yaml"):
        open_target(Spec(grammar=str(tmp_path / "missing.grammar.yaml")), Instruments(), "")


@pytest.mark.parametrize("grammar", SMALL)
def test_any_line_can_be_diagnosed(grammar):
    """A parser that is wrong on every line takes each of them through every step."""
    sound = sound_target(grammar)
    modeled = Reading(sound.model.schema.actions[0].name, {}, frozenset(), [], False)

    def contrary(argv):
        return modeled if sound.model.read(argv).cause else UNMODELED

    checks = Checks(sound.model, contrary)
    for argv in random_lines(sound.vocabulary(), 1, 150):
        (failure,) = checks.failures(sound.model.read(argv))
        assert failure.check in ("model", "undeclared-flag")
