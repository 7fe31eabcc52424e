"""sed scripts and awk programs to try: each construct, beside and inside the others."""

import re
from functools import cache

from argvfuzz.model.scripts import deeds_of
from argvfuzz.rng import Rng
from argvfuzz.tables import load_table
from toolgrammar.schema import Deed, Language

_COMPOSED = 300
_DEEPEST = 5
_SYMBOL = re.compile("<([A-Z])>")

_TABLE = load_table("syntax/grammar/scripts.toml")
_SYMBOLS: dict[Language, dict[str, list[str]]] = {
    Language.SED: _TABLE["sed"],
    Language.AWK: _TABLE["awk"],
}
_PLAINEST = {
    Language.SED: ("p", "w new", "e true", "s/a/b/w new", "s/a/b/e"),
    Language.AWK: ("1", '{print > "new"}', '{system("true")}', "{getline < f}", '{print | "true"}'),
}


def plain_scripts(language: Language, deed: Deed, wanted: bool = True) -> list[str]:
    """The plainest scripts that do a thing, or else that don't."""
    return [it for it in _PLAINEST[language] if (deed in (deeds_of(language, it) or ())) == wanted]


@cache
def varied_scripts(language: Language) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Readable scripts, and unreadable ones."""
    rng = Rng(0)
    found = dict.fromkeys(
        [*_PLAINEST[language], *(compose(language, rng) for _ in range(_COMPOSED))]
    )
    readable = tuple(it for it in found if deeds_of(language, it) is not None)
    return readable, tuple(it for it in found if it not in readable)


def fragments(language: Language) -> tuple[str, ...]:
    """Pieces that mean something within a script."""
    texts = [text for choices in _SYMBOLS[language].values() for text in choices]
    return tuple(
        dict.fromkeys(filter(None, (it for text in texts for it in _SYMBOL.split(text)[::2])))
    )


def compose(language: Language, rng: Rng, symbol: str = "S", depth: int = 0) -> str:
    """A random script, which is mostly well formed."""
    choices = _SYMBOLS[language][symbol]
    text = rng.choice(choices) if depth < _DEEPEST else choices[0]
    return _SYMBOL.sub(lambda found: compose(language, rng, found[1], depth + 1), text)
