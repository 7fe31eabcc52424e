"""The part of a bundled grammar that one line needs.

Reading all of git takes many times an interpreter's start. This relies on the bundled files'
layout, and on their being valid; the tests hold both.
"""

import re

from toolgrammar.errors import GrammarError
from toolgrammar.loading.document import read_text
from toolgrammar.loading.node import Node
from toolgrammar.loading.plain_yaml import NotPlain, PlainYaml
from toolgrammar.loading.top_level import read_schema
from toolgrammar.schema import Schema

_ACTION = re.compile(r'\n  "?(\w+)"?:')


class Outline:
    """A grammar's text, divided into its actions."""

    def __init__(self, file: str) -> None:
        self._file = file
        text = read_text(file)
        self._head = text.partition("\nshell:")[0] + "\n"
        self._top: object = None
        self._yaml = PlainYaml(text)
        keys = list(_ACTION.finditer(text, len(self._head)))
        ends = [*(key.start() for key in keys[1:]), len(text)]
        self._places = {key[1]: key.end() for key in keys}
        self._first_words = {
            key[1]: _first_words(text[key.end() : end])
            for key, end in zip(keys, ends, strict=False)
        }

    def schema_for(self, args: list[str]) -> Schema | None:
        """The grammar with only the actions that these words might spell. None if it can't say."""
        words = {"", *args}
        needed = [name for name, first in self._first_words.items() if first & words]
        try:
            actions = dict.fromkeys(self._places, Node({}, 0))
            actions |= {name: self._yaml.value_at(self._places[name], 2) for name in needed}
            top = self._top = self._top or PlainYaml(self._head).value_at(0, -1).value
            if not actions or not isinstance(top, dict):
                return None
            return read_schema(self._file, Node(top | {"shell": Node(actions, 0)}, 0), needed)
        except (NotPlain, GrammarError):
            return None


def _first_words(action: str) -> set[str]:
    """Of each spelling. The empty word stands for none, and for one that this can't see."""
    usage = action.partition("\n    usage: ")[2].partition("\n")[0].split()[1:]
    words = [w for w in usage if w not in ("[global", "options]") and not w.startswith("[+")]
    first = {words[0] if words and words[0].replace("-", "").isalnum() else ""}
    if "\n    aliases:" in action:
        aliases = action.partition("\n    aliases: [")[2].partition("]")[0].split(",")
        first.update(alias.strip(" \n\"'").partition(" ")[0] for alias in aliases)
    return first
