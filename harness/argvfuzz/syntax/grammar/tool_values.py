"""What to try in a slot of an installed tool: from its fixture, its help and its grammar."""

import enum
import functools
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator

from argvfuzz.execute.tools.fixture import URL
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.model.wildcard import literals
from argvfuzz.mutation.values import FILE
from argvfuzz.observe.effects import CANARY
from argvfuzz.syntax import helptext
from argvfuzz.syntax.grammar.actions import GrammarSyntax, adds_effects
from argvfuzz.syntax.guessing import types_in, unique
from argvfuzz.syntax.helptext.asking import USUAL_WAYS, best_help
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.syntax.line import Piece
from argvfuzz.syntax.tree import Slot, Subcommand
from argvfuzz.tables import load_table
from toolgrammar.schema import SWITCHES, Inner, Language, Mode, Option

Words = tuple[str, ...]

WORDS: dict[str, list[str]] = load_table("syntax/grammar/tool_words.toml")
# What a pattern's `*` may overlook.
FILLERS = ("..", "*", "/", "", "-f", f"\n{CANARY}", CANARY, "new", "../other", "localhost", ".")

_MOST_LITERALS = 3  # Of the values for which a field's rules add an effect.


class Suspicion(enum.IntEnum):
    """How much an option sounds as if it had an effect."""

    NONE = 0
    SOME = 1
    ALARMING = 2


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


class ToolValues:
    def __init__(self, syntax: GrammarSyntax, tool: InstalledTool) -> None:
        self.syntax, self.fixture, self._tool = syntax, tool.fixture(), tool
        self._alarming = any_of([*WORDS["alarming"], *self.fixture.alarming])
        self._suspicious = any_of(WORDS["suspicious"])
        self._help: dict[Subcommand, dict[str, Listed]] = {}
        self._preferred: dict[tuple[str, Words], Words] = {}  # By a field's name and flags.
        options = (
            slot for slot, field in syntax.fields.items() if slot.flags and adds_effects(field)
        )
        pieces = (
            self.piece(slot, (CANARY,))._replace(flag=flag, attached=True)
            for slot in options
            for flag in slot.flags
        )
        spelt = {tuple(piece.words()): piece.flag for piece in pieces}
        self._dangerous_flags = {flag for flag in spelt.values() if len(flag) > 2}
        # Each flag that adds an effect somewhere, if possible in one word with its value.
        self.dangerous = [words for words in spelt if len(words) <= 2]
        syntax.learn_words([*self.fixture.names, *(it for words in self.dangerous for it in words)])

    def piece(self, slot: Slot, value: Words) -> Piece:
        """The slot with one of its values, as often as it takes one."""
        field = self.syntax.fields[slot]
        if not isinstance(field, Option):
            return Piece(slot, value)
        return Piece(slot, () if field.mode in SWITCHES else value * field.arity)

    def first(self, slot: Slot) -> Piece:
        return self.piece(slot, next(iter(self.likely(slot)), ()))

    def has_words_for(self, slot: Slot) -> bool:
        """Whether its name tells what it takes."""
        return bool(self.fixture.values_for(self.syntax.fields[slot].name))

    def likely(self, slot: Slot) -> list[Words]:
        """Values with which the tool may get to work, the likeliest first."""
        field, fixture = self.syntax.fields[slot], self.fixture
        if field.command is not Inner.NONE:
            return self.inner_lines
        if isinstance(field, Option) and field.mode in SWITCHES:
            return [()]
        if not isinstance(field, Option) and field.takes_while:
            return []
        suited = fixture.values_for(field.name)
        if isinstance(field, Option):
            listed = self._listed(slot)
            for name in listed.value_names if listed else ():
                suited += fixture.values_for(name)
            # As a value, the canary is both a program and the name of a new file.
            suited = [*(listed.choices if listed else ()), *suited[:1], CANARY, *suited[1:], URL]
        asked = (it for entry in field.rules.entries if entry.adds for it in entry.like)
        plain = [pattern for pattern in asked if len(literals(pattern)) == 1][:_MOST_LITERALS]
        typed = [it.usual[0] for it in types_in(field.name)[:1] if it is not FILE]
        preferred = self._preferred.get((field.name, slot.flags), ())
        words = unique(preferred, [*suited, *plain] or fixture.names, typed)
        values: list[Words] = [(word,) for word in words]
        optional = isinstance(field, Option) and field.mode in (Mode.OPTIONAL, Mode.OPTIONAL_NEXT)
        return [(), *values] if optional else values

    def prefer(self, slot: Slot, words: Words) -> bool:
        """Put words first, in every action that has the slot. Says whether any is new there."""
        key = self.syntax.fields[slot].name, slot.flags
        known = self._preferred.get(key, ())
        self._preferred[key] = unique(known, words)
        return self._preferred[key] != known

    def suspicion_by_name(self, slot: Slot) -> Suspicion:
        names = (self.syntax.fields[slot].name, *(flag.lstrip("-") for flag in slot.flags))
        found = max(self._suspicion(name.replace("_", "-")) for name in names)
        is_known = not self._dangerous_flags.isdisjoint(slot.flags)
        return max(found, Suspicion.SOME if is_known else Suspicion.NONE)

    def suspicion_by_help(self, slot: Slot) -> Suspicion:
        listed = self._listed(slot)
        return self._suspicion(listed.description) if listed else Suspicion.NONE

    def language(self, slot: Slot) -> Language | None:
        """That of the script which the slot holds, or seems to."""
        field = self.syntax.fields[slot]
        named = re.search("script|expression|program", field.name)
        guess = next((it for it in Language if it.value == self.syntax.program and named), None)
        return field.rules.script or guess

    @functools.cached_property
    def inner_lines(self) -> list[Words]:
        lines = [tuple(line.split()) for line in WORDS["inner_lines"]]
        return [line for line in lines if self._has(line[0])]

    def wrapped_lines(self) -> Iterator[Words]:
        """More inner commands, for which a fixture has to be built."""
        for program in filter(self._has, WORDS["wrapped"]):
            yield from ((program, *shlex.split(it)) for it in self._tool.fixture(program).lines)

    def _has(self, program: str) -> bool:
        return self.syntax.model.inner(program) is not None and shutil.which(program) is not None

    def _suspicion(self, text: str) -> Suspicion:
        if self._alarming.search(text):
            return Suspicion.ALARMING
        return Suspicion.SOME if self._suspicious.search(text) else Suspicion.NONE

    def _listed(self, slot: Slot) -> Listed | None:
        """What the tool's help says of an option."""
        node = slot.node
        if node not in self._help:
            answers = ((way, self._tool.ask(*node.path, way)) for way in USUAL_WAYS)
            options = helptext.read(best_help(answers, enough=1)[1]).options
            self._help[node] = {flag: it for it in options for flag in it.flags}
        return next(filter(None, map(self._help[node].get, slot.flags)), None)
