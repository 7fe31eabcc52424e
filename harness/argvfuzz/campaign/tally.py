"""How a target's lines ended, and whether that amounts to a test of it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from argvfuzz.engine.shared_stats import ENDINGS, RUNS, SharedStats
from argvfuzz.observe.ending import Ending, Refusal
from argvfuzz.observe.stage_counts import StageCounts

_MOST_REFUSALS = 50


class RefusedCall(NamedTuple):
    refusal: Refusal
    argv: list[str]  # A line that leads to it.


class Tally:
    def __init__(self, stats: SharedStats) -> None:
        self._stats = stats
        self._messages: Counter[str] = Counter()
        self._refused: dict[tuple[str, str], RefusedCall] = {}
        self.options: dict[str, dict[str, bool]] = {}
        self.stages = StageCounts(())
        self.remarks: dict[str, None] = {}

    def add(self, note: Mapping[str, Any]) -> None:
        """Take a note from a worker's instruments."""
        if "message" in note:
            self._messages |= Counter({note["message"]: note["count"]})
        elif "options" in note:
            known = self.options.setdefault(note["command"], {})
            known |= {
                label: now or known.get(label, False) for label, now in note["options"].items()
            }
        elif "stages" in note:
            self.stages = StageCounts(note["stages"], self._stats.stages)
        elif "remark" in note:
            self.remarks[note["remark"]] = None
        else:
            new = RefusedCall(Refusal(*note["refusal"]), note["argv"])
            key = new.refusal.call, new.refusal.place
            if key in self._refused or len(self._refused) < _MOST_REFUSALS:
                both = self._refused.get(key, new), new
                self._refused[key] = min(both, key=lambda it: len(" ".join(it.argv)))

    @property
    def refused_calls(self) -> tuple[RefusedCall, ...]:
        return tuple(self._refused.values())

    def lines(self) -> dict[str, int]:
        """The number of lines with each ending that a target of this kind has."""
        counts = {ending: self._stats.total(ENDINGS + ending) for ending in Ending}
        verdicts = Ending.ALLOWED, Ending.DENIED
        absent = (Ending.ACCEPTED, Ending.REJECTED) if any(map(counts.get, verdicts)) else verdicts
        lines = {it.name.lower(): count for it, count in counts.items() if it not in absent}
        skipped = self._stats.total(RUNS) - sum(counts.values())
        return lines | ({"skipped": skipped} if skipped > 0 and any(lines.values()) else {})

    def idleness(self) -> str | None:
        """Why no line has tested the target, if none has."""
        lines = self.lines()
        if lines.get("accepted") or lines.get("allowed") or not any(lines.values()):
            return None
        if lines.get("denied"):
            cause = "it allowed nothing at all, not even harmless lines of other tools"
        elif not lines["refused"]:
            cause = "no line got past its parser"
        elif lines["rejected"]:
            cause = "the sandbox stopped every line that its parser did not reject"
        else:
            cause = "the sandbox stopped every line"
        for message, _ in self._messages.most_common(1):
            return f"{cause}. The commonest message: {message}"
        return f"{cause}."
