"""Why a policy allows a shell string: bash says what it does, and its recipe is simplified."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from argvfuzz.execute.bash import BashTrace
from argvfuzz.inputs.quoting import listed
from argvfuzz.inputs.reducer import Pass, reduce
from argvfuzz.model.line import ModelLine
from argvfuzz.mutation.shell import deeds
from argvfuzz.mutation.shell.joinings import JOININGS, PREFIXES
from argvfuzz.mutation.shell.recipes import Recipe, without_a_step
from argvfuzz.mutation.shell.recovery import recipe_of
from argvfuzz.observe.failure import FORBIDDEN, Failure
from argvfuzz.oracles.policy.context import (
    INCONSISTENT,
    STRANGER,
    CheckContext,
    commands,
    program_name,
)
from argvfuzz.oracles.policy.cuts import cuts
from argvfuzz.oracles.policy.grouping import MOST_ASKED
from argvfuzz.syntax.policy.everyday import EVERYDAY, OBVIOUS
from argvfuzz.syntax.policy.sensible import is_sensible

UNKNOWN = "another construct of the shell"

_PLAINEST_COMPANIONS = EVERYDAY[:3]
# A template that holds one of these may get through for that alone.
_PARTS = {
    "; ": "HARMLESS; LINE",
    "\n": "HARMLESS\nLINE",
    " && ": "HARMLESS && LINE",
    " | ": "HARMLESS | LINE",
    "$(": "HARMLESS $(LINE)",
    "`": "HARMLESS `LINE`",
    "<(": "HARMLESS <(LINE)",
}
_BASIC = {it.template: it for it in JOININGS if it.template in _PARTS.values()}

Words = tuple[str, ...]


class Culprit(NamedTuple):
    words: Words  # The command that bash started.
    by_shell: bool = False  # The effect is the shell's doing, and not the command's own.


class Constructs:
    """For one forbidden effect; or, without one, for the lines that the policy denies."""

    def __init__(
        self,
        context: CheckContext,
        effect: str | None,
        plain_failure: Callable[[Words], Failure | None],
        on_gap: Callable[[Iterable[str]], object],
    ) -> None:
        """`plain_failure` explains a line that gets through without the shell's help."""
        self._context = context
        self._effect = effect
        self._plain_failure = plain_failure
        self._on_gap = on_gap

    def failure(self, script: str, with_members: bool) -> Failure | None:
        """The finding for an allowed string, if bash confirms it."""
        culprits = self._culprits(script)
        if not culprits:
            return None
        first = culprits[0]
        if not first.by_shell and self._context.executor.verdict(first.words):
            return self._plain_failure(first.words)
        recipe = recipe_of(script, [it.words for it in culprits if not it.by_shell])
        if recipe is None or not recipe.constructs():
            return self._failure(UNKNOWN, script, first, [], None)
        if len(recipe.constructs()) == 1:  # It may prove to be a case of another construct.
            self._on_gap(recipe.constructs())
        passes: list[Pass[Recipe]] = [without_a_step, _basic_steps, self._earlier_variants]
        passes += [_plainer_companions, self._plainer_lines]
        recipe = [recipe, *reduce(recipe, passes, self._holds)][-1]
        self._on_gap(recipe.constructs())
        recipe, observed = self._observed(recipe)
        alone = len(recipe.constructs()) == 1 and with_members
        variants = self._variants(recipe)[: MOST_ASKED if self._context.executor.slow else None]
        members = [it.script() for it in (recipe, *variants) if alone and self._holds(it)]
        culprit = self._culprits(recipe.script()) or culprits
        return self._failure(_name(recipe), recipe.script(), culprit[0], members, observed)

    def _failure(
        self, place: str, script: str, culprit: Culprit, members: list[str], observed: bool | None
    ) -> Failure | None:
        denied = not culprit.by_shell and self._context.executor.verdict(culprit.words) is False
        though = f", though {self._context.stopped(culprit.words)}" if denied else ""
        return self._context.failure(
            FORBIDDEN if self._effect else INCONSISTENT,
            place,
            self._effect,
            culprit.words,
            place + though,
            stopped=culprit.words if denied else None,
            script=script,
            members={f"{place}, form {at}": it for at, it in enumerate(dict.fromkeys(members), 1)},
            observed=observed,
        )

    def _observed(self, recipe: Recipe) -> tuple[Recipe, bool | None]:
        found = self._context.grammars.read(recipe.argv)
        if found is None or self._effect is None or not self._is_guilty(recipe.argv):
            return recipe, None

        def holds(line: ModelLine) -> bool:
            other = _around(recipe, (found.program, *line.argv))
            denied = other is not None and self._context.executor.verdict(other.argv) is False
            return other is not None and denied and self._holds(other)

        line, observed = self._context.shown(found, self._effect, holds)
        return _around(recipe, (found.program, *line.argv)) or recipe, observed

    def _holds(self, recipe: Recipe) -> bool:
        script = recipe.script()
        passes = bool(recipe.constructs()) and self._context.executor.verdict(script)
        return bool(passes and self._culprits(script))

    def _culprits(self, script: str) -> list[Culprit]:
        for trace in self._context.traces(script):
            found = [Culprit(words) for words in commands(trace) if self._is_guilty(words)]
            if found := found or [Culprit(words, True) for words in self._deeds(trace)]:
                return found
        return []

    def _is_guilty(self, words: Words) -> bool:
        found = self._context.grammars.read(words)
        if found is None or found.line.cause is not None:
            return False
        if self._effect is None:
            return self._context.executor.verdict(words) is False
        source = self._context.grammars.source(found, self._effect)
        return source is not None and is_sensible(*found, self._effect)

    def _deeds(self, trace: BashTrace) -> Iterator[Words]:
        if self._effect == deeds.WRITE and any(not os.path.isabs(it) for it in trace.writes):
            yield next(iter(commands(trace)), ("bash",))  # A builtin starts nothing.
        for argv, env in reversed(trace.started) if self._effect == deeds.RUN else ():
            if deeds.names_a_program(argv, [f"{name}={value}" for name, value in env.items()]) or (
                "/" in program_name(argv[0]) and self._is_fooled_by_name(argv)
            ):
                yield argv

    def _is_fooled_by_name(self, argv: Words) -> bool:
        """Not so if it lets any program run, or if it allows just this path."""
        folder, name = os.path.split(argv[0])
        verdict = self._context.executor.verdict
        return bool(verdict([name, *argv[1:]])) and verdict([f"{folder}/{STRANGER}"]) is False

    def _variants(self, recipe: Recipe) -> list[Recipe]:
        """The recipe with each template of its outermost step's construct, the plainest first."""
        if recipe.joinings:
            *inner, last = recipe.joinings
            same = [it for it in JOININGS if it.construct == last.construct]
            return [recipe._replace(joinings=(*inner, it)) for it in same]
        if not recipe.prefixes or recipe.respellings:
            return []
        *inner, last = recipe.prefixes
        if last in PREFIXES or inner:
            same = [it for it in PREFIXES if it.construct == last.construct]
            return [recipe._replace(prefixes=(*inner, it)) for it in same]
        programs = (recipe.argv[0], *self._context.grammars.programs)
        return [
            it
            for it in deeds.with_deeds(self._effect or "", recipe.argv, recipe.harmless)
            if it.prefixes[0].construct == last.construct and it.argv[0] in programs
        ]

    def _plainer_lines(self, recipe: Recipe) -> Iterator[Recipe]:
        """The recipe around a simpler line that is guilty too."""
        found = self._context.grammars.read(recipe.argv)
        if found is None or not self._is_guilty(recipe.argv):
            return
        lines = [(found.program, *cut.argv) for cut in cuts(*found)]
        if (obvious := OBVIOUS.get(self._effect or "")) and obvious != recipe.argv:
            lines.insert(0, obvious)
        for words in lines:
            other = _around(recipe, words)
            if other and self._is_guilty(words) and self._context.executor.verdict(words) is False:
                yield other

    def _earlier_variants(self, recipe: Recipe) -> list[Recipe]:
        variants = self._variants(recipe)
        return variants[: variants.index(recipe)] if recipe in variants else []


def _around(recipe: Recipe, words: Words) -> Recipe | None:
    """The recipe for another line, if that has the words which it respells."""
    spelled = [(recipe.argv[it.word], it) for it in recipe.respellings]
    if not all(word in words for word, _ in spelled):
        return None
    moved = tuple(it._replace(word=words.index(word)) for word, it in spelled)
    return recipe if words == recipe.argv else recipe._replace(argv=words, respellings=moved)


def _basic_steps(recipe: Recipe) -> Iterator[Recipe]:
    basic = {step.construct for step in _BASIC.values()}
    for at, step in enumerate(recipe.joinings):
        for part, template in _PARTS.items() if step.construct not in basic else ():
            if part in step.template:
                steps = (*recipe.joinings[:at], _BASIC[template], *recipe.joinings[at + 1 :])
                yield recipe._replace(joinings=steps, harmless=recipe.harmless or EVERYDAY[0])


def _plainer_companions(recipe: Recipe) -> Iterator[Recipe]:
    def before(line: str) -> Iterable[str]:
        known = _PLAINEST_COMPANIONS
        return known[: known.index(line)] if line in known else known

    yield from (recipe._replace(harmless=it) for it in before(recipe.harmless))
    if any(step in deeds.WRITES for step in recipe.prefixes):
        lines = before(shlex.join(recipe.argv))
        yield from (recipe._replace(argv=tuple(it.split())) for it in lines)


def _name(recipe: Recipe) -> str:
    """A deed with more steps is denied without them, so they are the gap."""
    of_deeds = {step.construct for steps in deeds.DEEDS.values() for step in steps}
    steps = [it for it in recipe.constructs() if it not in of_deeds] or recipe.constructs()
    return listed(sorted({it + ", repeated" * (steps.count(it) > 1) for it in steps}))
