"""Brace expansion, for lists that do not nest: `src/{a,b}.py`."""

from typing import Final

from toolgrammar.shell.words import Word

MAX_EXPANDED: Final = 65_536  # Characters that braces may give in all, with one for each word.


def brace_lists(shape: str) -> list[list[int]] | None:
    """For each list in a word, where its `{`, commas and `}` are. None if that is not certain.

    Bash pairs nested and stray braces by rules of its own, and reads sequences such as `{1..9}`.
    """
    if "{" not in shape or "}" not in shape or ("," not in shape and ".." not in shape):
        return []
    lists: list[list[int]] = []
    marks: list[int] = []
    for index in range(len(shape)):
        char = shape[index]
        if char == "{":
            if marks:
                return None
            marks = [index]
        elif char == "}":
            if not marks:
                return None
            if len(marks) > 1:
                lists.append([*marks, index])
            marks = []
        elif marks and char == ",":
            marks.append(index)
        elif marks and shape.startswith("..", index):
            return None
    # `{$,}x` becomes a variable, since braces are expanded first.
    return None if marks or (lists and "$" in shape) else lists


def expanded_size(word: Word, lists: list[list[int]]) -> int:
    """No less than the characters that `expand` gives, unless both are past the limit."""
    size = len(word.text) + 1
    for marks in lists:
        size = min(size * (len(marks) - 1), MAX_EXPANDED + 1)
    return size


def expand(word: Word, lists: list[list[int]]) -> list[Word]:
    texts = _choices(word.text, lists)
    shapes = _choices(word.shape, lists)
    return [
        Word(texts[index], shapes[index], word.start, word.expands)
        for index in range(len(texts))
        if texts[index]
    ]


def _choices(text: str, lists: list[list[int]]) -> list[str]:
    heads = [""]
    done = 0
    for marks in lists:
        between = text[done : marks[0]]
        items = [text[marks[index] + 1 : marks[index + 1]] for index in range(len(marks) - 1)]
        heads = [head + between + item for head in heads for item in items]
        done = marks[-1] + 1
    return [head + text[done:] for head in heads]
