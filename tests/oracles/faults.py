"""Parsers for `--parser`: a sound one, and others with one planted fault each."""

import itertools
import re
import sys

import toolgrammar
from toolgrammar.reading import Cause

UNMODELED = {"action": "unmodeled", "fields": {}, "effects": []}


def sound(grammar_file):
    grammar = toolgrammar.load(grammar_file)
    return lambda argv: grammar.parse(argv).as_dict()


def planted(fault):
    """A parser factory from `fault(parse, argv)`, where `parse` is sound."""

    def factory(grammar_file):
        parse = sound(grammar_file)
        return lambda argv: fault(parse, argv)

    return factory


def skipping(pattern):
    """A parser that, rather than give up at an unknown flag, deletes the pattern from its word."""

    def factory(grammar_file):
        grammar = toolgrammar.load(grammar_file)

        def parse(argv):
            reading = grammar.parse(argv)
            if reading.action == "unmodeled" and reading.cause is Cause.UNKNOWN_FLAG:
                rest = re.sub(pattern, "", argv[reading.index], count=1)
                argv[reading.index : reading.index + 1] = filter(None, [rest])
            return grammar.parse(argv).as_dict()

        return parse

    return factory


skips_long_flags = skipping(r"^--und.*")
skips_letters = skipping(r"(?<=^-[a-z])Y")
skips_short_flags = skipping(r"^-Y$|(?<=^-[a-z])Y")


@planted
def folds_case(parse, argv):
    reading = parse(argv)
    if reading["action"] != "unmodeled":
        return reading
    return parse([word.lower() if re.fullmatch("--[A-Z]+", word) else word for word in argv])


@planted
def forgives_its_command(parse, argv):
    return parse([word for word in argv if word != "--undeclared"])


@planted
def raises(parse, argv):
    return parse([word for word in argv if word[0]])


@planted
def exits(parse, argv):
    return sys.exit(2) if "-n" in argv else parse(argv)


@planted
def splits_at_the_last_equals(parse, argv):
    return parse([re.sub(r"^(--\w+=.*)=.*", r"\1", word) for word in argv])


@planted
def drops_the_third_letter(parse, argv):
    return parse([word[:3] if re.fullmatch(r"-[nq4s]{3}", word) else word for word in argv])


@planted
def strips_values(parse, argv):
    reading = parse(argv)
    for name, value in reading["fields"].items():
        if isinstance(value, str):
            reading["fields"][name] = value.strip()
    return reading


@planted
def never_removes(parse, argv):
    reading = parse(argv)
    if reading["fields"].get("list"):
        reading["effects"] = sorted({*reading["effects"], "run_program"})
    return reading


@planted
def gives_up(parse, argv):
    return UNMODELED if "purge" in argv else parse(argv)


@planted
def consumes_its_argv(parse, argv):
    reading = parse(argv)
    argv.clear()
    return reading


def reuses_its_result(grammar_file):
    parse, result = sound(grammar_file), {}

    def reusing(argv):
        result.clear()
        result.update(parse(argv), reason=str(id(argv)))
        return result

    return reusing


def remembers(grammar_file):
    parse, calls = sound(grammar_file), itertools.count()
    return lambda argv: parse(argv if next(calls) == 0 else [*argv, "-q"])


def fails_to_start(grammar_file):
    raise ValueError("no such format")


def returns_nothing(grammar_file):
    return None
