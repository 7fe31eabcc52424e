"""The code blocks and command lines of a page in Markdown, reST, AsciiDoc or roff."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from argvfuzz.checkout.formats import format_of_snippet
from argvfuzz.checkout.lines import Calls
from argvfuzz.checkout.material import Document, Example, Source
from argvfuzz.inputs.input import bytes_of

_SHELLS = ("sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "shellsession")
_FENCE = re.compile(r"\s*(```+|~~~+(?=\s*\w)|----$)\s*\{?\.?(?:code-block\}\s*)?([\w+-]*)(.*)")
_DIRECTIVE = re.compile(r"\s*\.\. (?:code-block|code|sourcecode)::\s*([\w+-]*)")
_OPTION = re.compile(r"\A(\s*:[\w-]+:.*\n)+")
_FILE_NAME = re.compile(r"(?<![\w/.:-])[~\w./-]{0,80}\.[A-Za-z][\w-]+(?![\w(])")
_CAT = re.compile(r"^\$ cat ([\w./-]+)\n((?:(?!\$ ).*\n)+)", re.M)
_ROFF_FONT = re.compile(r"\\f(\[\w*\]|\(..|.)|\\[&,/%|^]")
_ROFF_MACRO = re.compile(r"^\.(B|I|BR|IR|BI|RB|Dl|Ic|Li) +", re.M)
_ROFF_SIGNS = {r"\-": "-", r"\(aq": "'", r"\[aq]": "'", r"\(dq": '"', r"\[dq]": '"', r"\e": "\\"}
_INDENT = 4  # Of a block of Markdown that has no fence.


class Block(NamedTuple):
    text: str
    label: str
    lead: str  # The line of prose before it, and its title.


def read_page(text: str, name: str, calls: Calls) -> Iterator[Example | Document]:
    folder = name.rpartition("/")[0]
    if re.search(r"^\.(TH|Dd|SH) ", text, re.M):
        for paragraph in re.split(r"^\.(?:PP|TP|IP|SH|Pp|Sh)\b.*", _plain_roff(text), flags=re.M):
            yield from calls.in_script(paragraph, folder)
        return
    for block in _blocks(text.splitlines(), is_rst=name.endswith(".rst")):
        examples = list(calls.in_script(block.text, folder)) if _may_call(block) else []
        yield from examples
        for shown in _CAT.finditer(block.text):
            yield Document.named(shown[1], bytes_of(shown[2]), Source.BLOCK)
        if not examples and block.label not in _SHELLS and not block.text.startswith("$ "):
            yield _document(block)
    yield from calls.in_prose(text, folder)


def _may_call(block: Block) -> bool:
    is_plain = block.label in ("", "text", "none", "default")
    return is_plain or block.label in _SHELLS or "$ " in block.text


def _document(block: Block) -> Document:
    """It has the name of the last file of its format that its lead or first comment mentions."""
    suffix = format_of_snippet(data := bytes_of(block.text), block.label)
    comment = block.text.partition("\n")[0] if block.text.startswith(("#", "//", ";")) else ""
    for name in reversed(_FILE_NAME.findall(f"{block.lead} {comment}")):
        named = Document.named(name, data, Source.BLOCK)
        if named.suffix == suffix or not named.suffix or not suffix:
            return named._replace(suffix=suffix or named.suffix)
    return Document(data, suffix, int(Source.BLOCK))


def _blocks(lines: list[str], is_rst: bool) -> Iterator[Block]:
    at, lead = 0, ""
    while at < len(lines):
        line, start = lines[at], at + 1
        fence, directive = None if is_rst else _FENCE.match(line), _DIRECTIVE.match(line)
        if fence and "`" not in fence[3]:
            ends = (it for it in range(start, len(lines)) if lines[it].strip().startswith(fence[1]))
            end = next(ends, len(lines))
            label, lead, at = fence[2], f"{lead} {fence[3]}", end + 1
        elif directive or (line.endswith("::") and not line.lstrip().startswith("..")):
            at = end = _end_of_indent(lines, start, _indent_of(line) + 1)
            label, lead = (directive[1], lead) if directive else ("", line)
        elif not is_rst and _indent_of(line) >= _INDENT and at and not lines[at - 1].strip():
            if _FENCE.match(lines[min(start, len(lines) - 1)]) or line.lstrip()[:2] in ("- ", "* "):
                at += 1  # It goes on with an item of a list.
                continue
            start, label = at, ""
            at = end = _end_of_indent(lines, start, _INDENT)
        else:
            at, lead = at + 1, line if line.strip() else lead
            continue
        body = "\n".join(lines[start:end]) + "\n"
        if directive and (options := _OPTION.match(body)):
            body, lead = body[options.end() :], f"{lead} {options[0]}"
        if body.strip():
            yield Block(textwrap.dedent(body).strip("\n") + "\n", label.lower(), lead)
        lead = ""


def _indent_of(line: str) -> int:
    return len(line.expandtabs(_INDENT)) - len(line.expandtabs(_INDENT).lstrip()) if line else 0


def _end_of_indent(lines: list[str], start: int, least: int) -> int:
    rest = range(start, len(lines))
    return next(
        (it for it in rest if lines[it].strip() and _indent_of(lines[it]) < least), len(lines)
    )


def _plain_roff(text: str) -> str:
    text = _ROFF_MACRO.sub("", _ROFF_FONT.sub("", text))
    for sign, plain in _ROFF_SIGNS.items():
        text = text.replace(sign, plain)
    return text
