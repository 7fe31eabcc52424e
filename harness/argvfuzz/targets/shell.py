"""A reader of shell strings as a target. Reading takes microseconds, and bash milliseconds."""

import functools
import shlex
import string
from dataclasses import replace
from typing import Final

from argvfuzz.execute import bash
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import CommandPath, Level, Vocabulary
from argvfuzz.mutation.shell.mutator import basic_strings, mutate
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import Failure
from argvfuzz.observe.identity import raised
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.shell import invariants, tracing
from argvfuzz.rng import Rng
from toolgrammar import Script
from toolgrammar.library import bundled_names

_BASH_EVERY: Final = 128  # Of the strings that are read, beside the unusual ones.
_INPUTS_BEFORE_TRIPLES: Final = 16
_BASH_SECONDS: Final = 1.0
_REREAD_EVERY: Final = 8
_RECENT: Final = 256
_MOST_REMEMBERED: Final = 50_000
_ALIKE: Final = str.maketrans(string.ascii_letters + string.digits, "a" * 52 + "0" * 10)


class ShellTarget:
    def __init__(self, read: invariants.Read, instruments: Instruments, scratch: str) -> None:
        self._read = read
        self._instruments = instruments
        self._scratch = scratch
        self._basic = basic_strings() if instruments.fuzzing else []
        self._turn = 0
        self._suggested: str | None = None
        self._seen: set[str] = set()
        self._since_bash = 0  # Inputs.
        self._readable: set[str] = set()
        self._recent = [Input([])] * _RECENT  # Readable ones.
        self._vocabulary = Vocabulary("bash", (CommandPath((Level(),)),), mutate=self._mutate)

    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def suggestion(self) -> Input | None:
        self._turn += 1
        self._suggested = self._basic.pop() if self._basic and self._turn % 4 == 0 else None
        return None if self._suggested is None else Input([], script=self._suggested)

    def sample(self, given: Input, salt: int) -> Failure | None:
        fully = salt % _BASH_EVERY == 0 or (given.script or "") == self._suggested
        found = self._check(given, fully or salt % _REREAD_EVERY == 0, fully)
        return found[0] if found else None

    def failures(self, given: Input) -> list[Failure]:
        return list({it.identity: it for it in self._check(given, True, True)}.values())

    def _mutate(self, parent: Input, donor: Input, rng: Rng) -> Input:
        """Only a string that is read can be read wrongly, and few of the others' mutants are."""
        if parent.script not in self._readable and rng.chance(0.8):
            parent = rng.choice(self._recent)
        return mutate(parent, donor, rng)

    def _remember(self, given: Input, text: str) -> None:
        if len(self._readable) > _MOST_REMEMBERED:
            self._readable.clear()
        self._readable.add(text)
        self._recent[len(self._readable) % _RECENT] = given

    def _check(self, given: Input, reread: bool, run: bool) -> list[Failure]:
        text = shlex.join(given.argv) if given.script is None else given.script
        self._since_bash += 1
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
        if isinstance(script, Script):
            self._remember(given, text)
            if self._is_unusual(text, script) or run:
                self._since_bash = 0
                found += self._unread(text, script)
        argv = tuple(given.argv)
        return [replace(failure, argv=argv) for failure in found if failure is not None]

    def _is_unusual(self, text: str, script: Script) -> bool:
        """A character that the reader takes for plain text gives no coverage, so this looks too.

        A new pair of characters is always worth a run of bash, and a new triple now and then.
        """
        size = 3 if self._since_bash >= _INPUTS_BEFORE_TRIPLES else 2
        if size == 2 and not script.complete:
            return False
        shape, known = f" {text.translate(_ALIKE)} ", len(self._seen)
        self._seen.update(shape[at : at + size] for at in range(len(shape) - size + 1))
        return len(self._seen) > known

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
        # The reader knows what `cat` prints of a here-document, so that is no stub.
        return bash.Bash(self._scratch, bundled_names(), bash.WRAPPERS | {"cat"})
