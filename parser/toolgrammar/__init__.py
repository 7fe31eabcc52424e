"""Read a tool's command lines with a grammar: `load("git").parse(["push", "-uf"])`."""

from toolgrammar.errors import GrammarError
from toolgrammar.grammar import Grammar, load
from toolgrammar.reading import Action, Unmodeled

__all__ = ["Action", "Grammar", "GrammarError", "Unmodeled", "load"]
