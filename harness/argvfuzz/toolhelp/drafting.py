"""Drafts a grammar from a tool's help. What the help leaves open is left unmodeled."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from argvfuzz.errors import UserError
from argvfuzz.syntax.helptext import HelpText
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.syntax.helptext.usage import Positional
from argvfuzz.toolhelp.comparison import help_of, title_of
from argvfuzz.toolhelp.description import PLACEHOLDERS, Help
from argvfuzz.toolhelp.draft import DraftField, DraftTable, GrammarDraft, name_for
from toolgrammar.schema import SWITCHES, Mode

_DEEPEST = 3
_MOST_COMMANDS = 200
_COMMAND_WORD = re.compile(r"[a-z0-9][A-Za-z0-9_-]*")
_FLAG = re.compile(r"--[^=\s]+|-[^-\s]")
_ONE_DASH = re.compile(r"-[^-=\s][^=\s]+")
_RUNS = re.compile(r"(?i)(sub)?command|cmd|program|utility|script|expression")
_ANY_OPERANDS = [Positional("operands", required=False, repeats=True)]


class _Page(NamedTuple):
    command: tuple[str, ...]
    aliases: tuple[str, ...]
    options: tuple[Listed, ...]
    text: HelpText


def draft_from_help(program: str) -> GrammarDraft:
    with help_of(program) as (_, source):
        draft = GrammarDraft(program, title_of(program, source.version()))
        root = _page(source, (), ())
        leaves = list(_leaves(source, root, draft.remarks))
        abbreviates = source.abbreviates()
        options_first = not leaves and not source.reads_flags_after_operands()
    if not root.options and not leaves:
        raise UserError(f"{program} --help shows no option and no command to draft a grammar from.")
    flags = [flag for page in (root, *leaves) for it in page.options for flag in it.flags]
    flags = [flag for flag in flags if flag not in PLACEHOLDERS]
    # -qq is a letter twice.
    one_dash = [flag for flag in flags if _ONE_DASH.fullmatch(flag) and len({*flag[1:]}) > 1]
    if len(one_dash) > max(1, sum(flag.startswith("--") for flag in flags)):
        draft.syntax = {"single_dash": True}
    elif one_dash:
        draft.remarks.append(f"Unmodeled, as they have one dash: {' '.join(one_dash)}")
        draft.syntax = {"clusters": False}  # Or they would be read as letters.
    draft.syntax |= {"abbreviations": True} if abbreviates else {}
    shared: set[str] = set()
    if leaves:
        _add_options(draft.shared, root.options, shared, draft)
        leaves = _without_repeated_globals(draft.shared, root, leaves)
    names: set[str] = set()
    for page in leaves or [root]:
        name = name_for("_".join(page.command) or "run", names)
        draft.actions[name] = _action(page, draft, set(shared))
        if options_first:  # If it does read a later flag, the line is unmodeled and not misread.
            draft.actions[name].keys |= {"options_first": True, "syntax": {"dashed": False}}
    return draft


def _without_repeated_globals(shared: DraftTable, root: _Page, leaves: list[_Page]) -> list[_Page]:
    """A global option that the help of every command lists too may stand anywhere."""
    listings = [{(it.flags, it.modes) for it in page.options} for page in (root, *leaves)]
    repeated = {flag for flags, _ in set.intersection(*listings) for flag in flags}
    moved: set[object] = set()
    for option in shared.options.values():
        if repeated.issuperset(option.flags):
            option.keys["anywhere"] = True
            moved.update(option.flags)
    return [
        page._replace(options=tuple(it for it in page.options if moved.isdisjoint(it.flags)))
        for page in leaves
    ]


def _page(source: Help, command: tuple[str, ...], aliases: tuple[str, ...]) -> _Page:
    return _Page(command, aliases, source.describe(command).options, source.read(command))


def _leaves(source: Help, root: _Page, remarks: list[str]) -> Iterator[_Page]:
    """The commands that have a help of their own, and no commands below them."""
    level, count, unknown = [root], 0, []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while level:
            wanted = [
                ((*page.command, it.name), it.aliases)
                for page in level
                for it in page.text.commands
                if _COMMAND_WORD.fullmatch(it.name) and it.name != "help"
            ]
            asked = [it for it in wanted if len(it[0]) <= _DEEPEST][: _MOST_COMMANDS - count]
            count += len(asked)
            pages = list(pool.map(lambda it: _page(source, *it), asked))
            above = [page.text for page in level]
            known = [it for it in pages if (it.options or it.text.usages) and it.text not in above]
            unknown += [it for it, _ in wanted if all(it != page.command for page in known)]
            yield from (page for page in known if not page.text.commands)
            level = [page for page in known if page.text.commands]
    if unknown:
        remarks.append(f"Unmodeled, for want of a help: {', '.join(map(' '.join, unknown))}")


def _action(page: _Page, draft: GrammarDraft, taken: set[str]) -> DraftTable:
    table, words = DraftTable(), [draft.program]
    words += ["[global options]"] * bool(draft.shared.options) + list(page.command)
    _add_options(table, page.options, taken, draft)
    words += ["[options]"] * bool(table.options)
    for operand in _operands(page):
        name = name_for(operand.name.lower(), taken)
        slot = f"<{name}>" + "..." * operand.repeats
        words.append(slot if operand.required else f"[{slot}]")
        table.operands[name] = DraftField({})
        if _RUNS.fullmatch(operand.name):
            table.operands[name] = DraftField(
                {"when": [{"like": "*", "unmodeled": True}]}, "It may be code."
            )
    table.keys["usage"] = " ".join(words)
    if not page.command:
        table.keys["any_operand"] = True
    if aliases := [it for it in page.aliases if _COMMAND_WORD.fullmatch(it)]:
        spelled = {it for other in draft.actions.values() for it in _aliases(other)}
        whole = [" ".join([*page.command[:-1], alias]) for alias in aliases]
        table.keys |= {"aliases": new} if (new := [it for it in whole if it not in spelled]) else {}
    return table


def _aliases(table: DraftTable) -> Sequence[str]:
    aliases = table.keys.get("aliases")
    return aliases if isinstance(aliases, list) else ()


def _operands(page: _Page) -> Sequence[Positional]:
    """Those of the usage lines, if they all agree; else any number of nameless ones."""
    shapes = []
    for usage in page.text.usages:
        named = [it for it in usage.positionals if it.name not in (*page.command, *page.aliases)]
        shapes.append([replace(it, description="") for it in named])
    if code := [it for shape in shapes for it in shape if _RUNS.fullmatch(it.name)]:
        return [replace(code[0], required=False, repeats=True)]
    agreed = shapes and all(shape == shapes[0] for shape in shapes)
    return shapes[0] if agreed and sum(it.repeats for it in shapes[0]) <= 1 else _ANY_OPERANDS


def _add_options(
    table: DraftTable, options: Sequence[Listed], taken: set[str], draft: GrammarDraft
) -> None:
    allowed = (_FLAG, _ONE_DASH) if "single_dash" in draft.syntax else (_FLAG,)
    seen: set[str] = set()
    for option in (part for row in options for part in _by_mode(row)):
        flags = [it for it in option.flags if any(form.fullmatch(it) for form in allowed)]
        flags = [flag for flag in flags if flag not in seen and flag not in PLACEHOLDERS]
        seen.update(flags)
        mode = _mode([row for it in options for row in _by_mode(it) if {*flags} & {*row.flags}])
        if mode is None:
            why = f"The help doesn't say plainly what it takes: {option.shown}"
            table.unmodeled |= dict.fromkeys(flags, why)
        elif flags:
            keys: dict[str, object] = {"flag": flags if flags[1:] else flags[0]}
            keys |= {} if mode is Mode.NONE else {"value": mode.value}
            arity = option.arity or 1
            keys |= {"arity": arity} if mode is Mode.REQUIRED and arity > 1 else {}
            name = name_for(max(flags, key=len), taken)
            table.options[name] = DraftField(keys, option.description)


def _by_mode(option: Listed) -> Iterator[Listed]:
    """A negation is an option of its own, and so is the letter in `-F, --classify[=WHEN]`."""
    plain = [
        flag
        for flag in option.flags
        if option.may_be_switch(flag)
        or (flag.startswith("--no-") and f"--{flag[5:]}" in option.flags)
    ]
    if rest := tuple(flag for flag in option.flags if flag not in plain):
        yield replace(option, flags=rest)
    yield from (replace(option, flags=(flag,), modes=SWITCHES) for flag in plain)


def _mode(rows: Sequence[Listed]) -> Mode | None:
    """The one way to read a flag that its rows allow, if there is one."""
    modes = {mode for row in rows for mode in row.modes}
    if modes <= SWITCHES:
        return Mode.NONE
    if Mode.OPTIONAL in modes and (Mode.NONE in modes or Mode.REQUIRED not in modes):
        return Mode.OPTIONAL if Mode.UNTIL not in modes else None
    certain = (Mode.REQUIRED, Mode.OPTIONAL_NEXT, Mode.MANY)
    return next((mode for mode in certain if modes == {mode}), None)
