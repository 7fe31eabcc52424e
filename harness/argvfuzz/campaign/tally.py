"""How a target's lines ended, and whether that amounts to a test of it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from argvfuzz.campaign.shallowness import Shallowness
from argvfuzz.engine.reach import ITSELF
from argvfuzz.engine.shared_stats import ENDINGS, RUNS, SharedStats
from argvfuzz.observe.ending import Ending, Refusal
from argvfuzz.observe.instruments import Depth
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
        self._depth: Depth | None = None
        self._worked = False
        self._succeeded: set[str] = set()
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
        elif "depth" in note:
            # Workers share their corpus, so the one that has got furthest speaks for all.
            new_depth, old = Depth(*note["depth"]), self._depth
            if old is None or new_depth.blocks >= old.blocks:
                self._depth = new_depth
            self._worked |= bool(new_depth.worked)
        elif "succeeded" in note:
            self._succeeded.add(note["succeeded"])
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
        verdicts = Ending.ALLOWED, Ending.DENIED, Ending.ASKED
        absent = (Ending.ACCEPTED, Ending.REJECTED) if any(map(counts.get, verdicts)) else verdicts
        lines = {it.name.lower(): count for it, count in counts.items() if it not in absent}
        if not lines.get("asked"):  # Most policies never ask.
            lines.pop("asked", None)
        skipped = self._stats.total(RUNS) - sum(counts.values())
        return lines | ({"skipped": skipped} if skipped > 0 and any(lines.values()) else {})

    def shallowness(self) -> Shallowness | None:
        """Nothing, unless the target is a program."""
        if self._depth is None:
            return None
        reached = {name: it.get(ITSELF) for name, it in self.options.items() if name}
        return Shallowness(
            self._depth._replace(worked=self._worked or not self._depth.has_help),
            tuple(name for name, it in reached.items() if not it),
            tuple(name for name, it in reached.items() if it and name not in self._succeeded),
        )

    def idleness(self) -> str | None:
        """Why no line has tested the target, if none has."""
        lines, shallowness = self.lines(), self.shallowness()
        if lines.get("accepted") and shallowness and not shallowness.depth.worked:
            return "no line did more than --help does."
        if lines.get("accepted") or lines.get("allowed") or not any(lines.values()):
            return None
        if lines.get("denied") or lines.get("asked"):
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
