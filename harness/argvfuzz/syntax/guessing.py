"""Words that suit a value, guessed from what the program calls it and says about it."""

import functools
import itertools
import re
from collections.abc import Iterable

from argvfuzz.mutation.argv.vocabulary import Values
from argvfuzz.mutation.values import ANY, NUMBER, VALUE_TYPES, ValueType

_SIGNS = [(re.compile(each.signs), each) for each in VALUE_TYPES]
_LISTED = re.compile(r"[{\[(<]([\w.+-]+(?:\s*[,|/]\s*[\w.+-]+)+)[}\])>]|\b(\w+(?:\|\w+)+)")
_QUOTED = re.compile(r"""(?<!\w)["'`]+([^"'`\s][^"'`]{0,40})["'`]+(?!\w)""")
_INTRODUCED = re.compile(
    r"(?:one of|choose from|choices?|valid \w+|available[\w ]*?|supported[\w ]*?|possible \w+"
    r"|allowed[\w ]*?|either|must be|expected|e\.g\.|example|default)"
    r"(?: are| is)?[:=, ]+(.{1,400})",
    re.IGNORECASE | re.DOTALL,
)
_EXAMPLE = re.compile(
    r"""((?:e\.g\.|example)[:,]?\s+["'`]?)?(?<![\w\[-])(--?[A-Za-z][\w-]*)[ =]["']?(\w[^\s"'`]*)"""
)
_MOST_MENTIONS = 24
_MOST_CHOICES = 500
NEAR_MISSES = 3  # How many edge values a list of choices gets.


def types_in(text: str) -> list[ValueType]:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    words += re.findall(r"\w+_\w+", text)
    return [each for signs, each in _SIGNS if any(map(signs.fullmatch, words))]


def guess(name: str, description: str = "", type_name: str = "", default: object = None) -> Values:
    """For a value that has no fixed choices. Its type says most, then its name."""
    if type(default) in (int, float) and not type_name:
        type_name = "int"
    word = str(default) if type(default) in (str, int, float) else ""
    usable = word and word.isprintable() and not word.startswith(("/", "=="))
    return _guess(name, description, type_name, (word,) if usable else ())


@functools.cache
def _guess(name: str, description: str, type_name: str, given: tuple[str, ...]) -> Values:
    typed = types_in(type_name)
    if typed == [NUMBER]:
        return Values(unique(NUMBER.usual, given), NUMBER.edge)
    named = typed + types_in(name)
    described = types_in(description)
    mentioned = mentions(f"{name} {description}")
    usual = unique(*(each.usual for each in named[:2] or described[:2] or [ANY]), given)
    edges = [each.edge for each in list(dict.fromkeys(named + described))[:4]]
    shown = [word for word in mentioned if " " not in word and not word.startswith("-")][:6]
    return Values(
        unique(usual[:1], shown[:1], usual, shown),
        interleaved(*edges, ANY.edge, mentioned),
    )


def one_of(choices: Iterable[object]) -> Values:
    words = unique(map(str, itertools.islice(choices, _MOST_CHOICES)))
    return Values(words, ("x", "", *(word.swapcase() for word in words[:1])))


def mentions(text: str) -> tuple[str, ...]:
    """The words that a help text or an error message offers as values."""
    lists = [a or b for a, b in _LISTED.findall(text)]
    lists += [re.split(r"[.)\]](?:\s|$)|\n\n", rest)[0] for rest in _INTRODUCED.findall(text)]
    listed = [word for each in lists for word in re.findall(r"\w[\w.+=:-]*\w|\w", each)]
    words = unique(_QUOTED.findall(text), listed)
    return tuple(word for word in words if word not in ("or", "and", "the"))[:_MOST_MENTIONS]


def shown_values(text: str) -> list[tuple[str, str]]:
    """Flags with the values that a help text's examples give them."""
    shown = ((m[2], m[3].rstrip(".,;:)"), m[1]) for m in _EXAMPLE.finditer(text))
    # A plain word after a flag is mostly prose, as in "the --to option".
    return [
        (flag, value)
        for flag, value, introduced in shown
        if value.upper() != value and (introduced or re.search(r"\w[.,:=/]\w", value))
    ]


def unique(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for group in groups for word in group))


def interleaved(*groups: tuple[str, ...]) -> tuple[str, ...]:
    """The first word of each group, then the second of each, and so on."""
    longest = max(map(len, groups), default=0)
    return unique(word for rank in range(longest) for g in groups for word in g[rank : rank + 1])
