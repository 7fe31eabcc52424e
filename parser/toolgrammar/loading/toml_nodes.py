"""TOML text to nodes. tomllib keeps no positions, so a pass over the tokens finds the lines."""

import re
import tomllib

from toolgrammar.loading.node import MAX_NESTING, MAX_VALUES, TOO_DEEP, TOO_MANY, Malformed, Node

Place = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"""
    r"""|#[^\n]*+|\n\s*+|[\[\]{},=.]|[^\s\[\]{},=.#"']++""",
    re.DOTALL,
)
_LONGEST_NUMBER = 640  # Python converts this many digits, whatever its settings.


def toml_nodes(text: str) -> Node | None:
    tokens = _tokens(text)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise Malformed(line, f"not TOML: {error}") from None
    except ValueError:
        line = next((line for token, line in tokens if _is_huge_number(token)), 1)
        raise Malformed(line, "a number has too many digits") from None
    return _node(data, (), _Locator(tokens).lines(), 1) if data else None


def _is_huge_number(token: str) -> bool:
    return len(token) > _LONGEST_NUMBER and token[0] in "+-0123456789"


def _tokens(text: str) -> list[tuple[str, int]]:
    """Tokens with their lines. Nesting is refused here, before tomllib recurses into it."""
    tokens = []
    line = 1
    depth = dots = values = 0
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token.startswith("#"):
            continue
        if token.startswith("\n"):
            token = "\n"  # With the blank lines after it.
        tokens.append((token, line))
        line += match[0].count("\n")
        depth += (token in "[{") - (token in "]}")
        dots = 0 if token in "=,\n" else dots + (token == ".")
        values += token in "=,[."
        if depth + dots > MAX_NESTING:
            raise Malformed(line, TOO_DEEP)
        if values > MAX_VALUES:
            raise Malformed(line, TOO_MANY)
    return tokens


def _node(value: object, place: Place, lines: dict[Place, int], line: int) -> Node:
    line = lines.get(place, line)
    if len(place) > MAX_NESTING:
        raise Malformed(line, TOO_DEEP)
    if isinstance(value, dict):
        value = {key: _node(item, (*place, key), lines, line) for key, item in value.items()}
    elif isinstance(value, list):
        value = [_node(item, (*place, at), lines, line) for at, item in enumerate(value)]
    return Node(value, line)


class _Locator:
    """Finds the line of each key and list item in the tokens of a valid document."""

    def __init__(self, tokens: list[tuple[str, int]]) -> None:
        self.tokens = [("\n", 0), *reversed(tokens)]
        self.found: dict[Place, int] = {}
        self.lengths: dict[Place, int] = {}  # Of the arrays of tables, so far.

    def lines(self) -> dict[Place, int]:
        table: Place = ()
        while self.tokens:
            if self._take("\n"):
                continue
            if self._take("["):
                table = self._header()
            else:
                self._pair(table)
        return self.found

    def _take(self, token: str) -> bool:
        taken = self.tokens[-1][0] == token
        if taken:
            self.tokens.pop()
        return taken

    def _header(self) -> Place:
        line = self.tokens[-1][1]
        is_array = self._take("[")
        place = self._key(())
        if is_array:
            self.lengths[place] = self.lengths.get(place, 0) + 1
            place = (*place, self.lengths[place] - 1)
            self._take("]")
        self._take("]")
        self.found[place] = line
        return place

    def _key(self, place: Place) -> Place:
        while True:
            token, line = self.tokens.pop()
            place = (*place, tomllib.loads(f"k={token}")["k"] if token[0] in "\"'" else token)
            self.found.setdefault(place, line)
            if not self._take("."):
                return place
            if place in self.lengths:
                place = (*place, self.lengths[place] - 1)

    def _pair(self, table: Place) -> None:
        place = self._key(table)
        self._take("=")
        self._value(place)

    def _value(self, place: Place) -> None:
        line = self.found.setdefault(place, self.tokens[-1][1])
        if len(place) > MAX_NESTING:
            raise Malformed(line, TOO_DEEP)
        if self._take("{"):
            while self._has_item("}"):
                self._pair(place)
        elif self._take("["):
            count = 0
            while self._has_item("]"):
                self._value((*place, count))
                count += 1
        else:
            while self.tokens[-1][0] not in ",]}\n":
                self.tokens.pop()

    def _has_item(self, closer: str) -> bool:
        while self._take(",") or self._take("\n"):
            pass
        return not self._take(closer)
