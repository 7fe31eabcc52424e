"""A reader of shell strings as a target. Reading takes microseconds, and bash milliseconds."""

import functools
import itertools
import shlex
import string
from dataclasses import replace
from typing import Final

from argvfuzz.execute import bash
from argvfuzz.generate.shell.mutator import mutate
from argvfuzz.generate.vocabulary import Command, Level, Vocabulary
from argvfuzz.inputs.input import Input
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.shell import invariants, tracing
from toolgrammar import Script
from toolgrammar.library import bundled_names

_BASH_EVERY: Final = 128  # Of the strings that are read, beside those with a new pair.
_BASH_SECONDS: Final = 1.0
_REREAD_EVERY: Final = 8
_ALIKE: Final = str.maketrans(string.ascii_letters + string.digits, "a" * 52 + "0" * 10)


class ShellTarget:
    def __init__(self, read: invariants.Read, instruments: Instruments, scratch: str) -> None:
        self._read = read
        self._instruments = instruments
        self._scratch = scratch
        self._pairs: set[tuple[str, str]] = set()
        self._vocabulary = Vocabulary("bash", (Command((Level(),)),), mutate=mutate)

    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def suggestion(self) -> Input | None:
        return None

    def sample(self, given: Input, salt: int) -> Failure | None:
        found = self._check(given, salt % _REREAD_EVERY == 0, salt % _BASH_EVERY == 0)
        return found[0] if found else None

    def failures(self, given: Input) -> list[Failure]:
        return list({it.identity: it for it in self._check(given, True, True)}.values())

    def _check(self, given: Input, reread: bool, run: bool) -> list[Failure]:
        text = shlex.join(given.argv) if given.script is None else given.script
        try:
            script = self._read(text)
            ending = Ending.ACCEPTED if isinstance(script, Script) else Ending.REJECTED
            self._instruments.endings[ending] += 1
            found = [invariants.of_one_reading(text, script)]
            if reread and isinstance(script, Script):
                found.append(invariants.with_another_line(text, script, self._read))
                found.append(invariants.as_a_body(text, script, self._read))
        except Exception as error:
            return [raised(error, given.argv, "toolgrammar")]
        if isinstance(script, Script) and (self._has_new_pair(text, script) or run):
            found += self._unread(text, script)
        argv = tuple(given.argv)
        return [replace(failure, argv=argv) for failure in found if failure is not None]

    def _has_new_pair(self, text: str, script: Script) -> bool:
        """A character that the reader takes for plain text gives no coverage, so this looks too."""
        if not script.complete:
            return False
        known = len(self._pairs)
        self._pairs.update(itertools.pairwise(f" {text.translate(_ALIKE)} "))
        return len(self._pairs) > known

    def _unread(self, text: str, script: Script) -> list[Failure]:
        # The sandbox refuses every socket, but no run should so much as ask for one.
        if "tcp" in text or "udp" in text or not tracing.is_comparable(script) or not self._bash:
            return []
        statuses = (0, 1) if "||" in text or "!" in text else (0,)
        traces = [self._bash.run(text, status=it, seconds=_BASH_SECONDS) for it in statuses]
        return [failure for trace in traces for failure in tracing.unread(script, trace)]

    @functools.cached_property
    def _bash(self) -> bash.Bash | None:
        if reason := bash.unavailable():
            self._instruments.remark(f"No reading was compared with bash: {reason}.")
            return None
        return bash.Bash(self._scratch, bundled_names())
