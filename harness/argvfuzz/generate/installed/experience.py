"""What the lines so far have done: the distinct behaviours of each action, each with a line."""

import re
import zlib
from collections import defaultdict
from typing import NamedTuple

from argvfuzz.execute.executor import Outcome
from argvfuzz.generate.installed.drafts import Draft

UNKNOWN_FLAG = re.compile(
    r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad)"
    r" (?:short |shorthand |long )?(?:option|switch|flag|argument|predicate)"
    r"|is unknown|not an option",
    re.IGNORECASE,
)
USAGE = re.compile(r"\s*usage:", re.IGNORECASE)
# The tool knows what is meant and holds back. One more word may change its mind.
_RELUCTANT = re.compile(
    r"force|exist|overwrit|reject|not empty|is a directory|local (?:changes|modif)|not fully|refus"
    r"|contains modified|does not apply|diverg|conflict",
    re.IGNORECASE,
)
_VARYING = re.compile(r"""'[^']*'|"[^"]*"|`[^']*'|\S*[/\d.]\S*""")
_MOST_CONTEXTS = 60


class Context(NamedTuple):
    """A line to add words to."""

    draft: Draft
    promise: int  # 3 if it acted or nearly did, 2 if it ran, 1 if it failed, 0 if it was refused.
    seconds: float


class Experience:
    def __init__(self) -> None:
        self._contexts: dict[str, dict[int, Context]] = defaultdict(dict)
        self.effects: set[str] = set()  # Those that have been observed.

    def learn(self, draft: Draft, seen: Outcome) -> list[int]:
        """Returns the line's features: numbers that stand for the ways in which it behaved."""
        self.effects.update(seen.effects or ())
        action, given = draft.layout.usage.name, set(draft.argv)
        message = next((it for it in seen.err.splitlines() if it[:3] != "To "), "")
        said = [word for word in _VARYING.sub("", message).split() if word.strip(":,") not in given]
        ending = (seen.status, *said[:8]) if seen.status else seen.status
        places = sorted({_place(path) for path in seen.changes})
        parts = ending, sorted(seen.effects or ()), places, sorted(set(seen.programs))
        features = [zlib.crc32(ascii((action, at, part)).encode()) for at, part in enumerate(parts)]
        behaviour = hash((*features[:3], bool(draft.leading)))
        contexts = self._contexts[action]
        known = contexts.get(behaviour)
        simpler = known and len(draft.argv) < len(known.draft.argv)
        if not seen.hung and (simpler or (not known and len(contexts) < _MOST_CONTEXTS)):
            contexts[behaviour] = Context(draft, _promise(seen), seen.seconds)
        return features

    def contexts(self, action: str, least_promise: int = 1) -> list[Context]:
        """The most promising first; then the simplest, and the earliest."""
        found = [it for it in self._contexts[action].values() if it.promise >= least_promise]
        return sorted(found, key=lambda it: -it.promise)


def _promise(seen: Outcome) -> int:
    if seen.changes or set(seen.effects or ()) - {"network"}:
        return 3
    if USAGE.match(seen.err) or UNKNOWN_FLAG.search(seen.err):
        return 0
    if seen.status == 0:
        return 2
    return 3 if _RELUCTANT.search(seen.err) else 1


def _place(path: str) -> str:
    """A path without the parts that are chance, such as a hash."""
    return "/".join(part for part in path.split("/")[:4] if not re.fullmatch(r"[\da-f]{2,}", part))
