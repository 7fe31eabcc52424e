"""The parts of the explorer that are plain functions."""

import re
import sqlite3
from types import SimpleNamespace

import pytest

from argvfuzz.errors import UserError
from argvfuzz.inputs.matching import matching
from argvfuzz.mutation.contents import documents, samples
from argvfuzz.syntax.frameworks import read_cleo, read_fire
from argvfuzz.syntax.guide import Guide


@pytest.mark.parametrize("suffix", documents.FORMATS)
def test_a_document_reads_back_with_each_odd_value(suffix):
    empty = documents.DataTree(suffix, {})
    made = [empty.setting(("a b", "c.d"), value) for value in empty.odd_values]
    written = [document for document in made if document.data() is not None]
    assert len(written) > len(made) * 0.8
    assert [documents.parse(suffix, document.data()) for document in written] == written


def test_the_samples_are_valid():
    database = sqlite3.connect(":memory:")
    database.deserialize(samples.sample_like("x.sqlite3"))
    assert database.execute("select count(*) from items").fetchone() == (2,)
    assert documents.read("a.ipynb", samples.sample_like("a.ipynb")).tree["nbformat"] == 4
    assert all(map(samples.contents_of, samples.SAMPLES))


@pytest.mark.parametrize(
    "pattern", [r"\d{4}-\d\d( [A-Z]+)?", r"(?i)copy(right|left)\s+[^,\s]+$", r"^[\w.]+@(x|y)\b"]
)
def test_texts_are_made_that_a_pattern_matches(pattern):
    assert matching(pattern)
    assert all(re.search(pattern, text) for text in matching(pattern))


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("db up", True),
        ("-c x db up --forced a", True),
        ("db up serve", True),
        ("db", False),
        ("serve db up", False),
        ("db up --force", False),
        ("db up --fo=1", False),
        ("db up -qf", False),
        ("db up db drop", False),
    ],
)
def test_only_and_skip_hold_for_every_spelling(line, allowed):
    guide = Guide(only=["db up"], skip=["--force", "db drop"])
    assert not guide.takes_option(("-f", "--force"))
    assert guide.takes_option(("--forced",))
    assert not guide.takes_command(("serve",))
    assert guide.allows(line.split()) is allowed


def test_a_misspelt_command_or_flag_is_an_error():
    for guide, text in ((Guide(only=["biuld"]), "build"), (Guide(skip=["--wach"]), "--watch")):
        guide.takes_command(("build",))
        guide.takes_option(("--watch",))
        with pytest.raises(UserError, match=f'tool has no .* Did you mean "{text}"'):
            guide.check("tool", {()}, flags_are_known=True)


def test_fire_makes_commands_of_methods():
    class Tool:
        def __init__(self, verbose=False): ...
        def add(self, name, count=1, *files): ...
        def _hidden(self): ...

    syntax = read_fire(Tool)
    assert [(it.flags, it.values.usual[0]) for it in syntax.options] == [(("--verbose",), "True")]
    [(name, add)] = syntax.commands.items()
    assert (name, add.options[0].flags) == ("add", ("--count",))
    assert [(it.least, it.most) for it in add.operands] == [(1, 1), (0, None)]


def test_cleo_commands_with_spaces_are_nested():
    option = SimpleNamespace(name="all", shortcut="a", description=None, default=None)
    option.is_flag = option.requires_value = lambda: True
    command = SimpleNamespace(definition=SimpleNamespace(options=[option], arguments=[]))
    application = SimpleNamespace(
        definition=SimpleNamespace(options=[], arguments=[]),
        _commands={"list": command},
        _command_loader=SimpleNamespace(names=["cache clear"]),
        get=lambda name: command,
    )
    commands = read_cleo(application).commands
    assert list(commands) == ["list", "cache"]
    assert commands["cache"].commands["clear"].options[0].flags == ("--all", "-a")
