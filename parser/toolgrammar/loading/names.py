"""What may be a name, a command word or a flag."""

import re

from toolgrammar.errors import quoted
from toolgrammar.loading.section import Section

_KEYWORDS = {"true", "false", "if", "then", "else", "in", "is", "like", "has", "__cedar"}
_RESERVED_FIELDS = {"program", "program_path", "cwd", "args", "effects", "credential_reads"}
_COMMAND_WORD = re.compile(r"\+?[A-Za-z0-9][A-Za-z0-9_-]*")
_FLAG = re.compile(r"--[^=]+|-[^-]")
_SINGLE_DASH_FLAG = re.compile(r"-[^-=][^=]+|[()!,]")


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier() and name not in _KEYWORDS


def is_command_word(word: str) -> bool:
    return _COMMAND_WORD.fullmatch(word) is not None and not word.isupper()


def is_reserved_field(name: str) -> bool:
    return name.startswith("__") or name in _RESERVED_FIELDS


def check_identifier(section: Section, key: str, name: str) -> None:
    if name in _KEYWORDS:
        section.error(f"can't have the name {quoted(name)}, which is a reserved word.", key)
    elif not is_identifier(name):
        rule = 'ASCII letters, digits and "_", with no digit first'
        section.error(f"has the name {quoted(name)}, which is not an identifier: {rule}.", key)


def read_flags(section: Section, key: str, single_dash: bool) -> tuple[str, ...]:
    flags = section.strs(key)
    for flag in flags:
        if _FLAG.fullmatch(flag):
            continue
        if not _SINGLE_DASH_FLAG.fullmatch(flag):
            section.error(
                f'has {quoted(flag)}, which is not a flag like "-x" or "--name".', key, flag
            )
        elif not single_dash:
            section.error(
                f"has {quoted(flag)}, which needs syntax.single_dash (format 2).", key, flag
            )
    return flags
