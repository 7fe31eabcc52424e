"""Each planted fault is a real one, and the parser that takes them is sound."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import toolgrammar
from argvfuzz.argv.mutator import Mutator
from argvfuzz.rng import Rng
from argvfuzz.targets.grammar.vocabulary import vocabulary
from bench.faults_planted import faults, sound

IN_PARSER = [fault for name in ("first", "second", "third") for fault in faults.load(name)]
SOURCE = Path(sound.__file__).read_text()
READ = """\
import json, sys, toolgrammar
print(json.dumps(toolgrammar.load(sys.argv[1]).parse(json.loads(sys.argv[2])).as_dict()))
"""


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
    mutator = Mutator(vocabulary(grammar), Rng(1))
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
def test_the_witness_shows_the_fault_in_a_copy_of_toolgrammar(tmp_path, fault):
    faults.plant(tmp_path, [fault])
    grammar = faults.grammar_in(tmp_path, fault.grammar)
    command = [sys.executable, "-c", READ, grammar, json.dumps(fault.witness)]
    wrong = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert compared(wrong) != compared(toolgrammar.load(grammar).parse(fault.witness).as_dict())
