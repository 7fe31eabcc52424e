"""The grammars that a policy is held against, and which of their lines count."""

import functools
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import toolgrammar
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.input import Input, bytes_of, is_utf_8
from argvfuzz.model.line import ModelLine
from argvfuzz.model.model import Model
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.syntax.policy.hints import hints_for
from argvfuzz.syntax.policy.sources import EffectSource, plain_lines, sources_of
from argvfuzz.syntax.policy.wrapping import family, read
from toolgrammar.library import bundled_names

_SHELLS = ("sh", "bash", "dash")


class ProgramLine(NamedTuple):
    model: Model
    line: ModelLine

    @property
    def program(self) -> str:
        return self.model.schema.program

    @property
    def words(self) -> list[str]:
        return [self.model.schema.program, *self.line.argv]


class Grammars:
    """Without names, all bundled ones. Each is loaded when it is first needed."""

    def __init__(
        self,
        names: Sequence[str],
        shell: bool = False,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
    ) -> None:
        named = [toolgrammar.load(name) for name in names]
        self._grammars = {grammar.program: grammar for grammar in named}
        self.programs = list(self._grammars) or bundled_names()
        # An input's argv lacks the program's name only if there is just one.
        self.head = self.programs[:1] if len(names) == 1 else []
        self._shell = shell
        self._only = [shlex.split(it) for it in only]
        self._skip = [it.split() for it in skip]
        self.is_narrowed = bool(only or skip)
        self._models: dict[str, Model] = {}
        self._family: dict[str, Model] = {}

    def model(self, program: str) -> Model:
        if program not in self._models:
            grammar = self._grammars.get(program) or toolgrammar.load(program)
            known = self._family.get(str(grammar.path))
            self._models[program] = known or Model(grammar, self._family)
        return self._models[program]

    def members(self, model: Model) -> list[Model]:
        """Those whose sources count for its lines. Among all grammars, each speaks for itself."""
        return family(model) if self._grammars else [model]

    def read(self, words: Sequence[str]) -> ProgramLine | None:
        """Nothing if the program is another."""
        if not words or words[0] not in self.programs:
            return None
        return ProgramLine(model := self.model(words[0]), read(model, words[1:]))

    def argv(self, words: Sequence[str]) -> list[str]:
        """The words as an input holds them: none, if they are another program's."""
        return list(words[len(self.head) :]) if list(words[: len(self.head)]) == self.head else []

    def source(self, found: ProgramLine, effect: str) -> EffectSource | None:
        """What gives the effect to a line, if that counts."""
        sources = sources_of(found.program, found.line, effect)
        source = next((it for it in sources if not _is_presumed(found.model, it)), None)
        if source is None or (self.head and not self._shell):
            return source
        # Which variables matter depends on the program. In a string, a shell's body is a line too.
        is_variable = source.field == "<assignments>"
        is_body = self._shell and source.program in _SHELLS and _has_body(found)
        return None if is_variable or is_body else source

    def keeps_effect(self, script: str, rewritten: str, forbidden: Sequence[str]) -> bool:
        """Whether what a hook has made of a string is no safer."""
        old, new = (toolgrammar.read(it, [*self._grammars.values()]) for it in (script, rewritten))
        if not new.effects.isdisjoint(forbidden or old.effects):
            return True
        was_harmless = old.effects.isdisjoint(forbidden or old.effects)
        return script in rewritten and (was_harmless or isinstance(new, toolgrammar.Unmodeled))

    def plain_lines(
        self, model: Model, member: Model, effect: str
    ) -> dict[EffectSource, ModelLine]:
        """One for each source that counts and is not left out."""
        return {
            source: line
            for source, line in plain_lines(model, member, effect).items()
            if self.source(found := ProgramLine(model, line), effect) and self.admits(found)
        }

    def admits(self, found: ProgramLine) -> bool:
        """Whether `--only` and `--skip` leave the line in."""
        if not self.is_narrowed:
            return True
        parts = list(_parts(found.program, found.line))
        chosen = not self._only or any(_is_named(it, *part) for it in self._only for part in parts)
        return chosen and not any(_is_named(it, *part) for it in self._skip for part in parts)

    def avoids(self, given: Input) -> bool:
        """Whether an argv is left out, or is one that no agent can send."""
        if given.script is not None:
            return False
        words = self.head + given.argv
        text = "".join(words)
        if not words or not words[0].strip() or "\0" in text:
            return True
        if self._shell and not text.isascii() and not is_utf_8(bytes_of(plain_script(words))):
            return True
        return self.is_narrowed and not ((found := self.read(words)) and self.admits(found))

    def check_names(self) -> None:
        """Raise UserError unless each of `--only` and `--skip` names an action or a flag."""
        wanted = [("--only", it) for it in self._only] + [("--skip", it) for it in self._skip]
        models = (it for name in self.programs for it in self.members(self.model(name)))
        known = {name for model in models for name in _names(model)} if wanted else set()
        for option, words in wanted:
            if (name := " ".join(words)) not in known:
                raise UserError(
                    f'{option}: no action or flag is called "{name}".{did_you_mean(name, known)}'
                )


@functools.cache
def _is_presumed(model: Model, source: EffectSource) -> bool:
    owner = model if source.program == model.schema.program else model.inner(source.program)
    return any(re.search(sign, str(source)) for sign in hints_for(owner or model).presumed)


def _parts(program: str, line: ModelLine) -> Iterator[tuple[str, ModelLine]]:
    yield program, line
    for command in line.commands:
        yield from _parts(command.program, command.line)


def _has_body(found: ProgramLine) -> bool:
    shells = (line for program, line in _parts(found.program, found.line) if program in _SHELLS)
    return any("-c" in it.option.flags for line in shells for it in line.occurrences)


def _is_named(name: list[str], program: str, line: ModelLine) -> bool:
    if name[0].startswith("-"):
        flags = (flag for it in line.occurrences for flag in (*it.option.flags, it.flag.text))
        return name[0] in line.argv or name[0] in flags
    return is_action(name, program, line.layout.usage.spellings if line.layout else [line.argv])


def is_action(name: list[str], program: str, spellings: Sequence[Sequence[str]]) -> bool:
    """Whether the name begins an action's command words, with or without the program's."""
    return any(words[: len(name)] == name for it in spellings for words in ([*it], [program, *it]))


def _names(model: Model) -> Iterator[str]:
    schema = model.schema
    for usage in schema.actions:
        for words in (it for own in usage.spellings for it in (own, (schema.program, *own))):
            yield from (" ".join(words[: length + 1]) for length in range(len(words)))
    for table in (schema.globals, *(usage.table for usage in schema.actions)):
        yield from table.unmodeled
        yield from (flag for it in table.options for flag in (*it.flags, *it.negations))
