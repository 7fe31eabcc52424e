"""Read command lines with grammars: `parse(["git", "push", "-uf"])`, `read("ls | wc -l")`."""

from toolgrammar.errors import GrammarError
from toolgrammar.grammar import Grammar, load
from toolgrammar.lines import parse, read
from toolgrammar.reading import Action, Unmodeled
from toolgrammar.shell.script import Script

__all__ = ["Action", "Grammar", "GrammarError", "Script", "Unmodeled", "load", "parse", "read"]
