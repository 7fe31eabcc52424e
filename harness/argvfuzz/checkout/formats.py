"""Guesses the format of a text that has no file name."""

import ast
import re

from argvfuzz.mutation.contents import validity
from argvfuzz.mutation.contents.samples import suffix_of

# The labels of code blocks that are not their format's suffix. Shell lines are no document.
_LABELS = {
    **dict.fromkeys(("python", "python3", "py3"), ".py"),
    **dict.fromkeys(("", "text", "none", "plain", "plaintext", "default"), ""),
    **dict.fromkeys(("dosini", "editorconfig"), ".ini"),
    **dict.fromkeys(("jsonc", "json5"), ".json"),
    "markdown": ".md",
    "restructuredtext": ".rst",
    "javascript": ".js",
    "jinja": ".j2",
}
_KEYS = re.compile(rb"(#.*\n|\n)*[\w.-]+:( .*)?\n\s*(- |[\w.-]+:\s)")


def format_of_snippet(data: bytes, label: str = "") -> str:
    """The usual suffix, or nothing. A snippet often lacks the start by which a file is known."""
    suffix = _LABELS.get(label, suffix_of(f"block.{label}")) or validity.format_of("", data)
    if suffix or _KEYS.match(data):
        return suffix or ".yaml"
    tree = python_tree(data)
    # Many a line of text is an expression too.
    return ".py" if tree and not all(isinstance(it, ast.Expr) for it in tree.body) else ""


def python_tree(source: str | bytes) -> ast.Module | None:
    try:
        return validity.parse_python(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
