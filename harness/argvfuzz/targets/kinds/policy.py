"""An allow/deny rule: what it allows is held against what grammars say that lines mean."""

import functools
import os
import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import code_of
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.kinds.grammar import GRAMMAR, OfGrammar, case_files_of, grammar_origin
from argvfuzz.targets.origins import Origin
from argvfuzz.targets.policy_settings import (
    AGENT,
    COMMAND,
    FORBID,
    HOOK,
    POLICY,
    REQUIRE,
    RULES,
    SHELL,
    agent_of,
    takes_strings,
    unknown_effect,
)
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import EXAMPLE, ONLY, SKIP, Setting
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.syntax.grammar.goals import Goal
    from argvfuzz.syntax.policy.relevance import RelevantGoals

GRAMMARS: Setting[tuple[str, ...]] = Setting("grammars", (), is_path=GRAMMAR.is_path)
ALL = ("*",)

# One input's checks ask the policy many times, and each answer has its own limit.
_TIMEOUTS_AN_INPUT = {POLICY: 3, COMMAND: 12, HOOK: 30, RULES: 3}
_LONGEST_SCRIPT = 1 << 15


class OfPolicy(Kind):
    """What the kinds share that test a policy."""

    chosen_by = (POLICY, COMMAND, HOOK, RULES)
    settings = (SHELL, AGENT, FORBID, REQUIRE, EXAMPLE, ONLY, SKIP)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.form = next(it for it in self.chosen_by if it in spec)
        self.shell = takes_strings(spec)
        self.has_full_checks = not self.shell and not spec[FORBID]
        if self.shell or self.names_program:  # The engine's argvs would be of no use.
            unused = dict.fromkeys(("cross_over", "entropic", "reduce_inputs"), "0")
            self.libfuzzer_flags = {"max_len": str(_LONGEST_SCRIPT), **unused}

    @classmethod
    def gather(cls, specs: Sequence[Spec], options: Spec) -> Sequence[Spec]:
        """Grammars that lack the effect are passed over. Strings mix the others in one target."""
        if options[REQUIRE] not in ("", "deny"):
            raise UserError(f'--require takes only "deny", not "{options[REQUIRE]}".')
        if AGENT in options and HOOK not in options:
            raise UserError("--agent says how a hook's answer is read, so it needs --policy-hook.")
        agent_of(options)
        if RULES in options:
            _check_rules(options)
        if not specs:
            if not options[FORBID]:
                raise UserError("Name a grammar, or an effect with --forbid.")
            return [options.replace(grammars=ALL).kind.with_project_settings()]
        if len(specs) > 1 and options[FORBID]:
            specs = _with_effects(specs, options[FORBID])
        if len(specs) > 1 and takes_strings(options):
            names = tuple(spec[GRAMMAR] for spec in specs)
            return [options.replace(grammars=names).kind.with_project_settings()]
        return specs

    @property
    def grammars(self) -> Sequence[str]:
        """Their names or files; none stands for all that are bundled."""
        raise NotImplementedError

    @property
    def slug_parts(self) -> list[str]:
        spec = self.spec
        code = spec[POLICY] or f"{zlib.crc32(os.fsencode(spec[self.form])):08x}"
        noun = "hook" if self.form is HOOK else "shell-policy" if self.shell else "policy"
        if self.form is RULES:
            code, noun = os.path.basename(spec[RULES]).removesuffix(".json"), "rules"
        modes = [spec[it] for it in (REQUIRE, AGENT) if it in spec]
        return [self.name, noun, code, *sorted(spec[FORBID]), *modes]

    @property
    def description(self) -> str:
        noun = {HOOK: "hook", RULES: "rules"}.get(self.form, "policy")
        noun = f"{agent_of(self.spec).title} {noun}" if AGENT in self.spec else noun
        grammars = {0: "all grammars", 1: f"the grammar {self.name}"}.get(len(self.grammars))
        return f"the {noun} {self.spec[self.form]} on {grammars or f'the grammars {self.name}'}"

    @property
    def origins(self) -> list[Origin]:
        if self.form is not RULES:
            return super().origins
        folder, name = self.spec.folder, os.path.basename(self.spec[RULES])
        usual = [os.path.join(folder, it, name) for it in (".claude", "")]
        return [Origin(self.spec[RULES], usual)]

    @property
    def python_code(self) -> str | None:
        return self.spec[POLICY] or None

    @property
    def starts_programs(self) -> bool:
        return self.shell or self.form is COMMAND

    @property
    def input_seconds(self) -> float:
        return self.spec.timeout * _TIMEOUTS_AN_INPUT[self.form]

    @property
    def code(self) -> Iterable[str]:
        from argvfuzz.execute.policy.hook import words_of

        folder = self.spec.folder
        return code_of(self.spec[COMMAND] or words_of(self.spec[HOOK], folder), folder)

    def essence(self) -> Spec:
        shell = self.shell and self.form not in (HOOK, RULES)
        return super().essence().replace(forbid=tuple(sorted(self.spec[FORBID])), shell=shell)

    def open(self, instruments: Instruments, scratch: str) -> Target:
        from argvfuzz.targets.policy import open_policy

        return open_policy(self.spec, self.grammars, instruments, scratch)


class PolicyKind(OfPolicy, OfGrammar):
    noun = "policy"

    @property
    def grammars(self) -> Sequence[str]:
        return [self.spec[GRAMMAR]]

    def companions(self, path: str) -> Iterable[str]:
        return _with_hints(super().companions(path), path) if path in self.grammars else ()

    def counts_goal(self, goal: "Goal") -> bool:
        return self._relevant.counts(goal)

    @functools.cached_property
    def _relevant(self) -> "RelevantGoals":
        from argvfuzz.syntax.policy.relevance import RelevantGoals

        return RelevantGoals(self.grammar(), self.spec[FORBID], self.spec[ONLY], self.spec[SKIP])


class PolicyOnSeveralKind(OfPolicy):
    """One worker shares its time among the grammars, and a gap in the shell is found once."""

    noun = "policy"
    subject = GRAMMARS
    names_program = True

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        return None

    @property
    def grammars(self) -> Sequence[str]:
        return () if self.spec[GRAMMARS] == ALL else self.spec[GRAMMARS]

    @property
    def name(self) -> str:
        return " ".join(Spec(grammar=it).name for it in self.grammars) or "all"

    @property
    def origins(self) -> list[Origin]:
        return [*(grammar_origin(it, self.spec.folder) for it in self.grammars), *super().origins]

    @property
    def case_files(self) -> Iterable[str]:
        return [file for grammar in self.grammars for file in case_files_of(grammar)]

    @property
    def program(self) -> str:
        return ""

    def companions(self, path: str) -> Iterable[str]:
        if path not in self.grammars:
            return ()
        return _with_hints(Spec(grammar=path).kind.companions(path), path)


def _check_rules(options: Spec) -> None:
    from argvfuzz.execute.policy.executor import ALLOW
    from argvfuzz.execute.policy.permissions import load_permissions

    permissions = load_permissions(options[RULES])
    if not options[FORBID]:
        raise UserError("--policy-rules needs --forbid EFFECT, such as write_file or force_push.")
    if not permissions.patterns[ALLOW] and not options[REQUIRE]:
        raise UserError(
            f"{options[RULES]}: no rule allows a Bash command, so none gets through unasked."
            " To check its deny rules, add --require deny."
        )


def _with_hints(companions: Iterable[str], grammar: str) -> list[str]:
    from argvfuzz.syntax.policy.hints import hints_beside

    files = list(companions)
    hints = dict.fromkeys(map(hints_beside, (grammar, *files)))
    return files + [str(it) for it in hints if it.is_file()]


def _with_effects(specs: Sequence[Spec], forbidden: Sequence[str]) -> list[Spec]:
    """Each spec with those effects that its grammar has. A wrapper may have any."""
    from argvfuzz.syntax.grammar.vocabulary import is_wrapper

    schemas = [grammar.schema for spec in specs if (grammar := spec.kind.grammar())]
    known = sorted({effect for schema in schemas for effect in schema.effects})
    for effect in () if any(map(is_wrapper, schemas)) else forbidden:
        if effect not in known:
            raise unknown_effect(effect, "the grammars have", known)
    own = [[it for it in forbidden if it in s.effects or is_wrapper(s)] for s in schemas]
    return [spec.replace(forbid=tuple(it)) for spec, it in zip(specs, own, strict=True) if it]
