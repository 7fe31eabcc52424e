"""The one help reader, for the layouts of GNU tools, argparse, click, docopt, clap and cobra."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from argvfuzz.syntax.helptext.options import Listed, mentions, operators, rows
from argvfuzz.syntax.helptext.usage import Usage, usages
from toolgrammar.schema import SWITCHES, Mode

_DECORATION = re.compile(r"\x1b\[[\d;]*m|.\x08|\r| *│ *$|[╭╰╮╯─]+ ?", re.MULTILINE)
_NAME = r"[a-z][\w:.-]*(?<![:.])"
_COMMAND_ROW = re.compile(
    rf"(\s+)({_NAME}(?:(?:, ?| ?\| ?){_NAME})*)(?: \(([\w, -]+)\))?[*:,]?(?:\s+(.*))?"
)
_FULL_ROW = re.compile(
    r"^ *(?:\$ )?([\w./-]+) ([A-Za-z][\w:.-]*)"  # The program and the command,
    r"(?: [<\[A-Z-]\S*)*(?:  +| [-#] |\t)[-#:\s]*?(\w.*)",  # its operands, and what it does.
    re.MULTILINE,
)
_FEWEST_ROWS = 3  # Fewer may be prose with two spaces in it.
_LONGEST_TEXT = 300_000
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class ListedCommand:
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True)
class HelpText:
    options: tuple[Listed, ...]  # Those of the tables, then those that only a usage line has.
    commands: tuple[ListedCommand, ...]
    usages: tuple[Usage, ...]
    mentions: frozenset[str]  # All that looks like a flag, in prose too.


def read(text: str) -> HelpText:
    text = "\n".join(line[:_LONGEST_LINE] for line in text[:_LONGEST_TEXT].split("\n"))
    text = _DECORATION.sub("", text).replace("│", " ")
    options = [*_presets_apart(rows(text)), *operators(text)]
    known = {flag: option for option in reversed(options) for flag in option.flags}
    found = usages(text, known)
    said = dict(re.findall(r"(?m)^ +[<\[]?(\w[\w-]*)[>\].]*  +(\S.*)", text))
    commands = {it.name: it for it in (*_commands_after_program(text), *_commands(text))}
    for usage in found:
        usage.positionals = [
            replace(it, description=said.get(it.name, "")) for it in usage.positionals
        ]
        for option in usage.options:
            if known.keys().isdisjoint(option.flags):
                options.append(option)
                known |= dict.fromkeys(option.flags, option)
        # This is how argparse shows subcommands.
        for names in re.findall(r"\{([\w,:.-]+)\} \.\.\.$", usage.text):
            commands = {
                n: ListedCommand(n, (), said.get(n, "")) for n in names.split(",")
            } | commands
    return HelpText(tuple(options), tuple(commands.values()), tuple(found), mentions(text))


def _presets_apart(options: list[Listed]) -> Iterator[Listed]:
    """In `-C, --check=quiet` the letter takes no value, if `--check` is shown more than once."""
    shown = Counter(flag for it in options for flag in re.findall(r"--[\w-]+", it.shown))
    for option in options:
        preset = re.search(r"(--[\w-]+)=[a-z][a-z-]*$", option.shown)
        letters = tuple(flag for flag in option.flags if len(flag) == 2)
        if not preset or not letters or shown[preset[1]] < 2:
            yield option
            continue
        yield replace(option, flags=letters, modes=SWITCHES, value="", arity=None)
        bare = f"{preset[1]}," in option.shown
        modes = frozenset({Mode.OPTIONAL, Mode.NONE}) if bare else option.modes
        yield replace(option, flags=(preset[1],), modes=modes)


def _commands(text: str) -> Iterator[ListedCommand]:
    """The least indented rows under each heading that speaks of commands."""
    listing, margin = False, None
    for line in text.splitlines():
        row = _COMMAND_ROW.fullmatch(line.rstrip())
        if re.fullmatch(r"\S.{0,70}:|[A-Z][A-Z ]+|(\w+ )?[cC]ommands", line.rstrip()):
            listing, margin = bool(re.search(r"(?i)commands\b", line)), None
        elif listing and row and len(row[1]) <= (margin := margin or len(row[1])):
            names, description = re.findall(_NAME, f"{row[2]} {row[3] or ''}"), row[4] or ""
            if description:
                yield ListedCommand(names[0], tuple(names[1:]), description.lstrip("-: "))
            else:  # Names with no description are a list.
                yield from map(ListedCommand, names)


def _commands_after_program(text: str) -> list[ListedCommand]:
    """Rows such as `tool command   what it does`, which need no heading."""
    found = [row for row in _FULL_ROW.findall(text) if row[0][0] != "-" and not row[1].isupper()]
    for program, count in Counter(row[0] for row in found).most_common(1):
        if count >= _FEWEST_ROWS:
            # A name that fills its column leaves only one space before the description.
            pattern = rf"(?m)^ *(?:\$ )?{re.escape(program)} ([A-Za-z][\w:.-]*) (.*)"
            width = max(len(row[1]) for row in found)
            long = [it for it in re.findall(pattern, text) if len(it[0]) > width]
            rows = [*(row[1:] for row in found if row[0] == program), *long]
            return [ListedCommand(name, (), description) for name, description in rows]
    return []
