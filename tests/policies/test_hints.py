"""A grammar of the user's can have hints beside it."""

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.model.model import Model
from argvfuzz.syntax.policy.sensible import made_sensible
from argvfuzz.targets.spec import Spec

GRAMMAR = """\
format: 1
version: 1
name: ship
program: ship
effects: {sink: Sinks a ship.}
shell:
  sink:
    usage: ship sink [<hull>]
    adds: [sink]
"""


def sensible(folder, hints):
    (folder / "ship.grammar.yaml").write_text(GRAMMAR)
    (folder / "ship.hints.toml").write_bytes(hints)
    model = Model(toolgrammar.load(folder / "ship.grammar.yaml"))
    return made_sensible(model, model.read(["sink"])).argv


@pytest.mark.parametrize(("start", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_a_line_gets_what_the_hints_say_it_needs(tmp_path, start, end):
    hints = start + end.join([b"needed = ['hull']", b"[usual]", b"'^sink hull$' = 'h-1'"])
    assert sensible(tmp_path, b"") == ["sink"]
    assert sensible(tmp_path, hints) == ["sink", "h-1"]


def test_hints_travel_with_their_grammar(tmp_path):
    sensible(tmp_path, b"")
    grammar = str(tmp_path / "ship.grammar.yaml")
    kind = Spec(grammar=grammar, policy="rule:allow").kind
    assert str(tmp_path / "ship.hints.toml") in kind.companions(grammar)


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        (b"needed = [", "end of document"),
        (b"neded = []", 'Did you mean "needed"'),
        (b"needed = 'hull'", "needed must be a list of strings"),
        (b"usual = {hull = 1}", "usual must be a table of strings"),
        (b"needed = ['(']", "no regular expression"),
    ],
)
def test_bad_hints_are_refused(tmp_path, hints, cause):
    with pytest.raises(UserError, match=f"ship.hints.toml: .*{cause}"):
        sensible(tmp_path, hints)
