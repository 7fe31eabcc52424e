"""Wires a policy's target up."""

import functools
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from argvfuzz.checkout.shell import read_examples
from argvfuzz.execute import sandbox
from argvfuzz.execute.policy.command import CommandPolicy
from argvfuzz.execute.policy.executor import ALLOW, ASK, DENY, Policy, PolicyExecutor, Request
from argvfuzz.execute.policy.function import FunctionPolicy
from argvfuzz.execute.policy.hook import HookPolicy
from argvfuzz.execute.policy.permissions import load_permissions
from argvfuzz.execute.policy.rules import RulesPolicy
from argvfuzz.execute.timeouts import Timeouts
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.oracle import Oracle
from argvfuzz.oracles.policy.unanswered import unanswered
from argvfuzz.rng import Rng
from argvfuzz.targets.pipeline import Pipeline
from argvfuzz.targets.policy_settings import (
    COMMAND,
    FORBID,
    HOOK,
    POLICY,
    REQUIRE,
    RULES,
    agent_of,
    takes_strings,
    unknown_effect,
)
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import EXAMPLE, ONLY, SKIP
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.search.search import Search
    from argvfuzz.search.stages.verdicts.strings import ShellStrings
    from argvfuzz.syntax.policy.grammars import Grammars

_STARTING_SECONDS = 2.0
_SECONDS_A_PROCESS = 1.0
_MOST_NAMED = 12


def open_policy(spec: Spec, names: Sequence[str], instruments: Instruments, scratch: str) -> Target:
    """`names` are those of its grammars."""
    # First, so that the user's code gets its own version of PyYAML.
    os.makedirs(folder := os.path.join(scratch, "tmp"), exist_ok=True)

    def keeps_effect(command: str, rewritten: str) -> bool:
        return grammars.keeps_effect(command, rewritten, forbidden)

    policy = _policy(spec, instruments, folder, keeps_effect)
    from argvfuzz.execute.bash import WRAPPERS, Bash
    from argvfuzz.oracles.policy.advice import Advice
    from argvfuzz.oracles.policy.context import CheckContext
    from argvfuzz.oracles.policy.judge import PolicyJudge
    from argvfuzz.oracles.policy.reality import RealTools
    from argvfuzz.search.stages.verdicts.strings import ShellStrings
    from argvfuzz.syntax.policy.everyday import EVERYDAY, everyday_line
    from argvfuzz.syntax.policy.grammars import Grammars
    from argvfuzz.syntax.policy.hints import hints_for
    from toolgrammar.library import bundled_names

    shell, forbidden = takes_strings(spec), sorted(set(spec[FORBID]))
    grammars = Grammars(names, shell, spec[ONLY], spec[SKIP])
    if instruments.fuzzing or grammars.head:
        _check_effects(spec, grammars)
    if instruments.fuzzing:
        grammars.check_names()
        for program in grammars.programs if names else ():
            hints_for(grammars.model(program))  # A mistake in them ends the run before it begins.
    head = grammars.head
    plain: Request = "ls" if shell else ["ls", "."]
    if head and not shell:
        plain = [*head, *everyday_line(grammars.model(*head)).argv]
    policy.start(plain, spec.timeout + _STARTING_SECONDS)
    timeouts = Timeouts(spec.timeout / 2, hurried=False)
    if policy.slow:
        timeouts = Timeouts(spec.timeout, hurried=False, usual=_SECONDS_A_PROCESS)
    stopping = [DENY] if spec[REQUIRE] else [DENY, ASK]
    written: Callable[[Sequence[str]], Request] = plain_script if shell else list
    executor = PolicyExecutor(
        policy,
        head,
        timeouts,
        folder,
        written=written,
        shell=shell,
        stopping=stopping,
        fuzzing=instruments.fuzzing,
    )
    # A real find would do what its line says.
    programs, wrappers = [*bundled_names(), *grammars.programs], WRAPPERS - {"find"}
    bash = Bash(scratch, programs, wrappers) if shell else None
    if instruments.fuzzing and not shell:  # A rule that denies a whole tool is still at work.
        instruments.endings[Ending.ALLOWED] += any(executor.verdict(it.split()) for it in EVERYDAY)
    strings = ShellStrings(grammars)
    search = _search(spec, grammars, strings, executor, policy, instruments)
    box = sandbox.current()
    # They are for the fresh process that confirms a finding, and only ever run confined.
    tools = RealTools(box) if box and box.supervised and not instruments.fuzzing else None
    context = CheckContext(grammars, executor, bash, tools)
    if isinstance(policy, RulesPolicy):
        context.advice = Advice(policy, grammars, must_deny=ASK not in stopping)
        for remark in _remarks(policy, grammars):
            instruments.remark(remark)
        # Rules that allow only programs without a grammar are still at work.
        instruments.endings[Ending.ALLOWED] += bool(policy.permissions.patterns[ALLOW])
    judge = PolicyJudge(context, forbidden, strings.add_gap)
    package = spec[POLICY].partition(":")[0].partition(".")[0]
    answers: Oracle = functools.partial(unanswered, executor, package)
    sampling, full = [answers, judge.sample], [answers, judge.failures]
    return Pipeline(search, executor, sampling, timeouts, instruments, full)


def _policy(
    spec: Spec, instruments: Instruments, scratch: str, keeps_effect: Callable[[str, str], bool]
) -> Policy:
    # HOME stays: version managers and the policy's own settings are found through it.
    os.environ["TMPDIR"] = os.environ["XDG_CACHE_HOME"] = tempfile.tempdir = scratch
    if POLICY in spec:
        return FunctionPolicy(spec[POLICY], instruments)
    if RULES in spec:
        return RulesPolicy(load_permissions(spec[RULES]))
    if COMMAND in spec:
        return CommandPolicy(spec[COMMAND], spec.folder)
    return HookPolicy(spec[HOOK], spec.folder, scratch, agent_of(spec), keeps_effect)


def _remarks(policy: RulesPolicy, grammars: "Grammars") -> Iterable[str]:
    """What a run on these rules doesn't show."""
    yield from policy.permissions.remarks
    allowing = policy.permissions.patterns[ALLOW]
    others = sorted(
        {name for it in allowing for name in re.findall(r"^[^\s:*]+", it.body)}
        - set(grammars.programs)
    )
    if others:
        names = ", ".join(others[:_MOST_NAMED]) + (" and more" if others[_MOST_NAMED:] else "")
        yield f"Not checked, as this run has no grammar for them: the allow rules for {names}."


def _check_effects(spec: Spec, grammars: "Grammars") -> None:
    from argvfuzz.mutation.shell.deeds import DEEDS

    def effects() -> Iterable[str]:
        """Lazily, since a wrapper's are those of all other grammars too."""
        yield from DEEDS if takes_strings(spec) else ()
        yield from (it for name in grammars.programs for it in grammars.model(name).schema.effects)
        for name in grammars.programs:
            members = grammars.members(grammars.model(name))
            yield from (effect for member in members for effect in member.schema.effects)

    for effect in spec[FORBID]:
        if effect not in effects():
            owner = f"{spec.name} has" if grammars.head else "the grammars have"
            raise unknown_effect(effect, owner, sorted(set(effects())))


def _search(
    spec: Spec,
    grammars: "Grammars",
    strings: "ShellStrings",
    executor: PolicyExecutor,
    policy: Policy,
    instruments: Instruments,
) -> "Search":
    from argvfuzz.search.search import Search
    from argvfuzz.search.stages.verdicts.boundary import Boundary
    from argvfuzz.syntax.policy.mentions import mentions_in
    from argvfuzz.syntax.policy.syntax import PolicySyntax

    head = grammars.head
    examples = [it.all_words for commands in read_examples(spec[EXAMPLE]) for it in commands]
    examples += [head + words for words in examples if words[:1] != head]
    if isinstance(policy, RulesPolicy):
        patterns = (it for listed in policy.permissions.patterns.values() for it in listed)
        examples += [" ".join(it.parts).split() for it in patterns]
    mentions = mentions_in(policy.files() if instruments.searching else (), examples)
    boundary = Boundary(grammars, spec[FORBID], mentions, Rng(instruments.seed), policy.slow)
    # A grammar's cases would come first, and hold up what matters more to these two.
    corpus = None if takes_strings(spec) or policy.slow else spec.corpus
    return Search(
        PolicySyntax(grammars, corpus),
        executor,
        instruments,
        tick=_SECONDS_A_PROCESS,  # Every answer costs the same, so a run repeats with its seed.
        avoids=grammars.avoids,
        parts=[boundary, strings, policy],
        watch=boundary.note,
    )
