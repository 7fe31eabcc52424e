"""Remarks on an unknown flag that is silently accepted, and on options that change nothing."""

import itertools

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.inputs.quoting import listed
from argvfuzz.observe.changes import Changes
from argvfuzz.observe.results import Result
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.bases import base_of
from argvfuzz.search.stage import Job, Stage, Steps
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot, Subcommand

_ENOUGH_LINES = 12  # Different ones that succeed, before an option is said to be idle.
_MOST_LINES = 20
_MOST_OPTIONS = 100
_MOST_VALUES = 3
_WAIT = 130  # Requests that are answered from memory, while the first few hundred inputs run.


class IdleOptions(Stage):
    name = "idle-options"
    needs = Observed.ACCESS
    share = 1.5

    def on_syntax(self) -> None:
        for node in self.search.corpus.bases:
            if node.options and not node.dispatches and self.search.is_first("idle", node):
                self.add(self._look_at(node))

    def _look_at(self, node: Subcommand) -> Job:
        for _ in range(_WAIT):
            yield base_of(self.search, node)[0]
        yield from self._try_unknown_flag(node)
        yield from self._find_idle(node)

    def _try_unknown_flag(self, node: Subcommand) -> Job:
        line, flag = base_of(self.search, node)[0], f"--{WORD_MARKER}"
        given = line.input()
        at = len(given.argv) - len(line.operands)
        plain = yield given
        other = yield given.replace(argv=[*given.argv[:at], flag, *given.argv[at:]])
        is_silent = plain.out[-100:] == other.out[-100:] and WORD_MARKER not in other.text
        if is_silent and not (plain.status or other.status or other.failed or other.err):
            self._remark(
                node, "silently accepts a flag that it doesn't have, such as a misspelt one"
            )

    def _find_idle(self, node: Subcommand) -> Job:
        slots = [it for it in node.slots if it.flags and not it.ends_run and not it.required]
        slots = [it for it in slots if any(flag in node.help_text for flag in it.flags)]
        suspects, tried = dict.fromkeys(slots[:_MOST_OPTIONS], 0), list[Line]()
        while suspects and len(tried) < _MOST_LINES and (line := self._next_line(node, tried)):
            tried.append(line)
            whole = yield from self._run(line)
            for slot in list(suspects):
                is_used = slot in line.shape[1]
                without, plain = (yield from self._run(line.without(slot))) if is_used else whole
                if (yield from self._matters(slot, line, without, plain)):
                    del suspects[slot]
                else:
                    suspects[slot] += not plain.status
        idle = [max(it.flags, key=len) for it, count in suspects.items() if count >= _ENOUGH_LINES]
        if idle:
            self._remark(
                node, f"did the same with and without {listed(idle)} in {len(tried)} lines"
            )

    def _next_line(self, node: Subcommand, tried: list[Line]) -> Line | None:
        """The base, then the lines that did something new, then variations of the base."""
        base = base_of(self.search, node)[0]
        seeds = (it for it in self.search.corpus.seeds if it.line.node is node and it.is_exact)
        lines = itertools.chain(
            [base],
            (it.line for it in seeds if it.outcome.fresh and not it.outcome.failed),
            (base.setting(it) for it in node.choices if it.flags),
            (base.setting(it, word) for it in node.operands[:1] for word in (*it.usual, *it.edge)),
        )
        return next((it for it in lines if not it.ends_run and it not in tried), None)

    def _matters(self, slot: Slot, line: Line, without: object, plain: Outcome) -> Steps[bool]:
        # A compiled parser has code of its own for each option.
        is_compiled = Observed.SIGNALS in self.search.observed
        for value in slot.usual[:_MOST_VALUES] if slot.valued else [None]:
            result, outcome = yield from self._run(line.setting(slot, value))
            if result != without or not (is_compiled or outcome.is_like(plain)):
                return True
        return False

    def _run(self, line: Line) -> Steps[tuple[object, Outcome]]:
        self.search.forget(line.input())  # Memory holds only the end of the output.
        outcome = yield line
        changes = Changes() if outcome.hung or outcome.limit else outcome.changes
        return (Result.of(outcome.status, outcome.out, changes), outcome.err), outcome

    def _remark(self, node: Subcommand, text: str) -> None:
        command = " ".join((self.search.syntax.program, *node.path))
        self.search.instruments.remark(f"{command} {text}.")
