"""The part of a bundled grammar that one line needs, cut from its text before YAML reads it.

Reading all of git takes many times an interpreter's start. This relies on the bundled files'
layout, and on their being valid; the tests hold both.
"""

import re

from toolgrammar.loading.document import read_text
from toolgrammar.loading.top_level import read_schema
from toolgrammar.schema import Schema

_ACTION = re.compile(r"\n  (?=[^ #\n])")
_ALIAS = re.compile(r"\*([\w-]+)")


class Outline:
    """A grammar's text, divided into its actions."""

    def __init__(self, file: str) -> None:
        self._file = file
        head, shell, actions = read_text(file).partition("\nshell:")
        self._head = head + shell
        self._texts = {text[: text.find(":")]: text for text in _ACTION.split(actions)[1:]}
        self._first_words = {name: _first_words(text) for name, text in self._texts.items()}

    def schema_for(self, args: list[str]) -> Schema | None:
        """The grammar with only the actions that these words might spell. None if that is all."""
        words = {"", *args}
        actions = [name for name, first in self._first_words.items() if first & words]
        if len(actions) == len(self._texts):
            return None
        kept = actions.copy()
        for name in kept:  # It grows by the actions that hold the anchors in use.
            for alias in set(_ALIAS.findall(self._texts[name])):
                anchors = (f"&{alias} ", f"&{alias}\n")
                kept += [
                    other
                    for other, text in self._texts.items()
                    if (anchors[0] in text or anchors[1] in text) and other not in kept
                ]
        texts = [text if name in kept else f"{name}:" for name, text in self._texts.items()]
        text = "\n  ".join([self._head, *texts])
        return read_schema(self._file, text, [name.strip('"') for name in actions])


def _first_words(action: str) -> set[str]:
    """Of each spelling. The empty word stands for none, and for one that this can't see."""
    usage = action.partition("\n    usage: ")[2].partition("\n")[0].split()[1:]
    words = [w for w in usage if w not in ("[global", "options]") and not w.startswith("[+")]
    first = {words[0] if words and words[0].replace("-", "").isalnum() else ""}
    if "\n    aliases:" in action:
        aliases = action.partition("\n    aliases: [")[2].partition("]")[0].split(",")
        first.update(alias.replace('"', "").strip().partition(" ")[0] for alias in aliases)
    return first
