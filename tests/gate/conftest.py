import pytest

from tests.gate.projects import GRAMMAR, write


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, which holds one grammar."""
    monkeypatch.chdir(tmp_path)
    write("grammars/shelf.grammar.yaml", GRAMMAR)
    return tmp_path


@pytest.fixture
def planted_fault(monkeypatch):
    """Makes the bundled parser raise for the word `boom`, until the returned function is called."""
    import toolgrammar

    parse = toolgrammar.Grammar.parse

    def faulty(self, args):
        if "boom" in args:
            raise IndexError("planted")
        return parse(self, args)

    monkeypatch.setattr(toolgrammar.Grammar, "parse", faulty)
    return lambda: monkeypatch.setattr(toolgrammar.Grammar, "parse", parse)
