"""sed scripts and awk programs to try: each construct, beside and inside the others."""

import re
from functools import cache

from argvfuzz.model.scripts import deeds_of
from argvfuzz.rng import Rng
from toolgrammar.schema import Deed, Language

_COMPOSED = 300
_DEEPEST = 5
_SYMBOL = re.compile("<([A-Z])>")

# Each symbol becomes one of its texts, in which a capital in angle brackets is a symbol again.
# The first text of each leads to an end.
_SED = {
    "S": ("<C>", "<C>", "<A><C>", "<A><C><J><S>", "<A>{<J><S><J>}", "<C><J><S>"),
    "J": (";", "\n", "; ", "\n\t", " ;", "}", "#"),
    "A": ("1", "1 ", "$", "$!", "1,+2", "2,$ ", "0~2", "1,~3", "/<R>/", "/<R>/I,/<R>/ ", "\\,<R>,"),
    "C": (
        *("p", "d", "q5", "l 3", "=", ":x", "b x", "t", "y/ab/<T>/", "#<T>", "r new<T>"),
        *("a <T>", "i\\\n<T>", "c\\<T>", "w <F>", "W<F>", "e", "e <T>"),
        *("s/<R>/<T>/<G>", "s/<R>/<T>/<G>", "s|<R>|<T>|<G>", "sx<R>x<T>x<G>", "s <R> <T> <G>"),
    ),
    "R": (
        "a",
        ".",
        "w e",
        "[/]",
        "[]/w]",
        "[^]x]",
        "[[:alpha:]|]",
        "[\\]",
        "\\/",
        "\\\\",
        "<R><R>",
    ),
    "T": ("b", "", "&", "\\", "\\\\", "\\\n", "[", ";w new", "e", "<T><T>"),
    "G": ("", "g", "2p", " I", "e", "pe", "w <F>", "gw<F>"),
    "F": ("new", "new", "/dev/stdout", "/dev/null;p", "/dev/stderr"),
}
_AWK = {
    "S": ("{<C>}", "{ <C><J><C> }", "BEGIN { <C> }", "<E>", "<E> { <C> }", "<S>\n<S>"),
    "J": (";", "\n", " # <E>\n", " \\\n;", "}{"),
    "C": (
        *("print", "print <E>", "printf(<E>)", "print <E>,\n<E>", "x = <E>", "if (<E>) <C>"),
        *("print <E> > <F>", "print(<E>)>><F>", "print <E> | <F>", "print |& <F>", "next"),
    ),
    "E": (
        *("$1", "NR", "1.5e+3", "0x1", '"a"', '"\\"|>"', "/<R>/", "x++", "length", "(<E>)"),
        *("<E> > <E>", "<E> / <E>", "<E> || <E>", "<E> >= 2", "$0 ~ /<R>/", "a[<E>]", "<E> <E>"),
        *("system(<F>)", "<F> | getline", "getline x < <F>", "ARGV[1]", "@f(1)"),
    ),
    "R": (
        "a",
        "|",
        '"',
        "#",
        "\\/",
        "[/]",
        "[]/]",
        "[^]]",
        "[\\]]",
        "[[:alpha:]]",
        "[[.]",
        "<R><R>",
    ),
    "F": ('"new"', '"new"', '"/dev/stderr"', '"/dev/null" x', "f", '"/inet/tcp/0/localhost/1"'),
}
_SYMBOLS = {Language.SED: _SED, Language.AWK: _AWK}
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
