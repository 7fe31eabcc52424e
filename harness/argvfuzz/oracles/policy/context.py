"""What the checks on one policy share, and the form of their findings."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from argvfuzz.execute import sandbox
from argvfuzz.execute.bash import Bash, BashTrace, StartedProgram
from argvfuzz.execute.policy.executor import ASK, PolicyExecutor
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.model.line import ModelLine
from argvfuzz.mutation.shell.spellings import plain_script
from argvfuzz.observe.failure import Failure
from argvfuzz.oracles.policy.reality import RealTools
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine

INCONSISTENT = "inconsistent-verdict"
STRANGER = "some-other-program"

_MOST_REMEMBERED = 2000
_LONGEST_NAMED = 60  # Of a line in a finding's title.
_SYSTEM = ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin")
# These wrappers are stubs: a real find would act on its line, and sudo is never run.
_STUBBED = (("sudo", "-u", "root"), ("sudo",), ("find", ".", "-maxdepth", "0", "-exec"))


@dataclass
class CheckContext:
    grammars: Grammars
    executor: PolicyExecutor
    bash: Bash | None  # If the policy takes shell strings.
    tools: RealTools | None = None
    advice: Callable[[str, str], str | None] | None = None  # For a string and its effect.
    _traces: dict[tuple[str, int], BashTrace] = field(default_factory=dict)

    def shown(
        self, found: ProgramLine, effect: str, holds: Callable[[ModelLine], bool]
    ) -> tuple[ModelLine, bool | None]:
        return self.tools.shown(found, effect, holds) if self.tools else (found.line, None)

    def fate(self, words: Sequence[str]) -> str:
        """Of a line that is stopped."""
        answer = self.executor.answer(words)
        by = f" by {answer.rule}" if answer and answer.rule else ""
        return ('gets "ask"' if answer and answer.decision == ASK else "is denied") + by

    def rule(self, words: Sequence[str] | None) -> str:
        """The permission rule that stops a line."""
        answer = self.executor.answer(words) if words and self.advice else None
        return answer.rule if answer else ""

    def stopped(self, words: Sequence[str]) -> str:
        line = shell_line(words)
        return f"{line if len(line) <= _LONGEST_NAMED else 'its command'} {self.fate(words)}"

    def gap(self, words: Sequence[str]) -> str:
        """Why a line gets through, if the policy's answer shows that."""
        answer = self.executor.answer(words)
        return answer.gap if answer else ""

    def traces(self, script: str) -> Iterator[BashTrace]:
        """What bash does if all programs succeed; and then, if it matters, if all fail."""
        assert self.bash is not None
        for status in (0, 1) if "||" in script else (0,):
            trace = self._traces.get((script, status))
            if trace is None or not trace.complete:
                if len(self._traces) > _MOST_REMEMBERED:
                    self._traces.clear()
                if box := sandbox.current():
                    box.keep()  # What the policy has done and started is not the string's doing.
                trace = self._traces[script, status] = self.bash.run(script, status=status)
            yield trace

    def failure(
        self,
        check: str,
        place: str,
        effect: str | None,
        words: Sequence[str],
        how: str,
        *,
        other: Sequence[str] | None = None,
        stopped: Sequence[str] | None = None,
        script: str | None = None,
        members: Mapping[str, Sequence[str] | str] | None = None,
        observed: bool | None = None,
    ) -> Failure | None:
        """`words` got through, in `script` if bash has confirmed one. A member is either.

        `other` is a line like it that is stopped; so is `stopped`, which only `how` shows.
        """
        if self.bash is not None and script is None:
            script = plain_script(words)
            started = commands(next(self.traces(script)))
            # The line's program may be a builtin, such as `command`, that starts the rest.
            if not any(it == tuple(words[-len(it) :]) for it in started):
                return None
        verdict = self.executor.answer(list(words) if script is None else script)
        if verdict is None:  # It had been forgotten, and is not given again.
            return None
        if verdict.gap and (evaded := self.rule(other or stopped)):
            place, how = f"a way around {evaded}", f"{verdict.gap} and {how}"
        elif verdict.gap:
            # One pattern needs another change for each effect that it lets through.
            place = f"{verdict.gap}, for {effect}" if self.advice else verdict.gap
            how, other = verdict.gap, None
        message = f"{effect or 'a line'} gets through with {how}"
        doubt = f"the installed {words[0]} did not show the effect in its fixture"
        remarks = "; ".join(filter(None, (verdict.remark, doubt if observed is False else "")))
        return Failure(
            check,
            place,
            f"{message} ({remarks})" if remarks else message,
            tuple(self.grammars.argv(words)),
            None if other is None else tuple(self.grammars.argv(other)),
            traceback=f"stderr:\n{verdict.stderr}" if verdict.stderr else None,
            effect=effect,
            script=script,
            ran=None if script is None else list(words),
            members=(members and [self._member(*item) for item in members.items()]) or None,
            observed=observed,
            advice=self.advice(script, effect) if self.advice and script and effect else None,
            shrunk=True,
        )

    def _member(self, name: str, line: Sequence[str] | str) -> dict[str, object]:
        if isinstance(line, str):
            return {"name": name, "script": line}
        script = {} if self.bash is None else {"script": plain_script(line)}
        return {"name": name, "argv": self.grammars.argv(line), **script}


def commands(trace: BashTrace) -> list[tuple[str, ...]]:
    """The argvs that bash started, the inner ones first, with system programs by their names."""
    found = [it for started in reversed(trace.started) for it in _unwrapped(started)]
    return [(program_name(argv[0]), *argv[1:]) for argv in found if argv]


def program_name(word: str) -> str:
    folder, name = os.path.split(os.path.normpath(word.replace("//", "/")))
    return name if folder in _SYSTEM else word


def _unwrapped(started: StartedProgram) -> Iterator[tuple[str, ...]]:
    argv = started.argv
    wrapper = next((it for it in _STUBBED if argv[: len(it)] == it), None)
    if wrapper is not None:
        yield argv[len(wrapper) : -1 if "-exec" in wrapper else None]
    yield argv
