"""Each planted fault is a real one, and the parser that takes them is sound."""

import importlib
import sys
import types
from pathlib import Path

import pytest

import toolgrammar
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.rng import Rng
from argvfuzz.syntax.grammar.vocabulary import vocabulary
from bench.faults_planted import faults, sound

SETS = ("first", "second", "third", "fourth")
IN_PARSER = [fault for name in SETS for fault in faults.load(name)]
SOURCE = Path(sound.__file__).read_text()
# Each imports only those before it.
READING_ORDER = ("patterns", "effects", "tables", "record", "scanner", "slots", "reader", "grammar")


@pytest.fixture(scope="module")
def grammars(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammars")
    return {name: toolgrammar.load(faults.grammar_in(folder, name)) for name in ("depot", "git")}


def compared(reading):
    return reading["action"], reading["fields"], reading["effects"]


@pytest.mark.parametrize("name", ["depot", "git"])
def test_the_sound_parser_agrees_with_toolgrammar(grammars, name):
    grammar = grammars[name]
    parse = sound.Parser(grammar.schema).parse
    mutator = ArgvMutator(vocabulary(grammar), Rng(1))
    for _ in range(3000):
        argv = mutator.mutate(mutator.generate())
        assert compared(parse(argv)) == compared(grammar.parse(argv).as_dict()), argv


@pytest.mark.parametrize("fault", IN_PARSER, ids=lambda fault: fault.name)
def test_the_witness_shows_the_fault_and_only_the_fault(grammars, fault):
    grammar = grammars[fault.grammar]
    right = compared(grammar.parse(fault.witness).as_dict())
    assert compared(sound.Parser(grammar.schema).parse(fault.witness)) == right
    module = {}
    exec(fault.patched(SOURCE), module)
    parse = module["Parser"](grammar.schema).parse
    if fault.after:
        parse(fault.after)
    try:
        assert compared(parse(fault.witness)) != right
    except UnicodeError:
        assert "raise" in fault.name


@pytest.mark.parametrize("fault", faults.load("bundled"), ids=lambda fault: fault.name)
def test_the_witness_shows_the_fault_in_toolgrammar(monkeypatch, grammars, fault):
    path = (grammars.get(fault.grammar) or toolgrammar.load(fault.grammar)).path
    right = toolgrammar.load(path).parse(fault.witness).as_dict()
    for name in READING_ORDER:
        original = importlib.import_module(f"toolgrammar.{name}")
        source = Path(original.__file__).read_text()
        module = types.ModuleType(original.__name__)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(fault.patched(source) if name == fault.module else source, vars(module))
    assert compared(module.load(path).parse(fault.witness).as_dict()) != compared(right)
