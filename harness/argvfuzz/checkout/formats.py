"""Guesses the format of a text that has no file name."""

import re
import tomllib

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
_SIGNS = {
    ".json": r'\A\s*(\{\s*"|\[\s*[\[{"\d])',
    ".html": r"(?i:\A\s*<(!doctype html|html|body|div|p|h\d|a|ul|ol|table|span|b|pre)\b)",
    ".xml": r"\A\s*<[?\w]",
    ".py": r"^\s*((async )?def \w+\(|class \w+[(:]|import [\w.]+(,| as |$)|from [\w.]+ import )",
    ".ini": r"^\[[\w\[\"][^\n]*\]\n",
    ".sql": r"(?i:\A\s*(select .*\sfrom|insert into|create table|update \w+ set)\b)",
    ".c": r"^#include [<\"]",
    ".yaml": r"\A(\s*#.*\n)*\s*(---\n|(- )?[\w.-]+:( .*)?\n\s*(- |[\w.-]+:\s))",
    ".rst": r"^\.\. [\w-]+::|^\w.*\n[=~-]{4,}$",
    ".md": r"^#+ \w.*\n\n|^```",
}
_LOOKED_AT = 2000  # Characters, which keeps the patterns quick.


def format_of(text: str, label: str = "") -> str:
    """The usual suffix of its format, or nothing."""
    if suffix := _LABELS.get(label, suffix_of(f"block.{label}")):
        return suffix
    start = text[:_LOOKED_AT]
    suffix = next((it for it, sign in _SIGNS.items() if re.search(sign, start, re.M)), "")
    return ".toml" if suffix == ".ini" and _is_toml(text) else suffix


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
