"""What one command of a string leaves for another to read: settings, remotes, refs and files."""

from functools import lru_cache
from posixpath import join, normpath
from typing import Final

from toolgrammar.effects import Trigger
from toolgrammar.patterns import compile_patterns
from toolgrammar.reader import Line
from toolgrammar.schema import STDIN, Traces
from toolgrammar.tables import Plan, Tables

_CHANGES: Final = frozenset(["write_file", "delete_file"])
_NO_TRACES: Final = Traces()
_AT_THE_START: Final = 0  # Before the first turn.
# Every command reads its own program, its libraries and the machine's settings, and many start ssh.
# A write counts only if its words lead to those, or no command could follow `tar -x`.
_PROGRAMS: Final = ""
_PROGRAM_FILES: Final = tuple(
    "//*bin //*bin/* /../*bin /../*bin/* */.local */.local/bin* */.*env/shims* // //usr "  # noqa: SIM905
    "//usr/local //lib* //usr/lib* //usr/local/lib* //usr/share* //etc //etc/* */ld.so.* "
    "*/.ssh*".split()
)
_MOST_FOLDERS: Final = 8  # Each is joined to each path. After more, a path may lead anywhere.
_AROUND_A_PATH: Final = str.maketrans("\"'=;", "    ")


class Turn:
    """A command's place among the others, from 1. A wrapper comes before its command."""

    def __init__(self, number: int, fed: bool, overtakes: bool) -> None:
        self.number = number
        self.fed = fed  # The string gives it input.
        self.overtakes = overtakes  # It may run before an earlier one has ended.


class Change:
    """The files that a command writes or deletes."""

    def __init__(self, turn: Turn, paths: list[str], anywhere: bool) -> None:
        self.turn = turn
        self.paths = paths
        self.anywhere = anywhere  # There may be others. The paths are then all that its words hold.
        self.places: list[str] | None = None


class State:
    def __init__(self) -> None:
        self.folders: list[str] = []  # Those that `cd` enters.
        self._stores: dict[str, list[Turn]] = {}
        self._changes: list[Change] = []
        # By the name of what they read, and the patterns for the files that hold it.
        self._readers: dict[tuple[str, tuple[str, ...]], list[Turn]] = {}

    def note(self, turn: Turn, tables: Tables, plan: Plan, line: Line) -> None:
        """Take in a line that its grammar has read."""
        fired = [(plan.usage.adds, plan.usage.traces)]
        for name, value in line.fields.items():
            for trigger, adds, traces in _entries(tables, plan, name):
                deeds = line.deeds(name, plan.scripts.get(name)) or set()
                if trigger.fires(value, line.fields, deeds):
                    fired.append((adds, traces))
        for name in {name for _, traces in fired for name in traces.stores}:
            self._stores.setdefault(name, []).append(turn)
        reads = {name for _, traces in fired for name in traces.reads}.union(tables.schema.reads)
        for name in reads - {name for _, traces in fired for name in traces.ignores}:
            patterns = dict(tables.schema.state).get(name, ())
            self._readers.setdefault((name, patterns), []).append(turn)
        self._readers.setdefault((_PROGRAMS, _PROGRAM_FILES), []).append(turn)

        named = [it.files for adds, it in fired if it.files or not _CHANGES.isdisjoint(adds)]
        if not named:
            return
        effects = tables.effects.names(line.effects(plan))
        # A program of the line's choice can do at once all that it could arrange for later.
        if "run_program" not in effects and (all(named) or not _CHANGES.isdisjoint(effects)):
            self._changes.append(_change(turn, named, line))

    def stale(self, writes: list[str], inputs: list[str]) -> set[int]:
        """The turns of the commands that read what the string may have given them.

        `writes` and `inputs` are the files that its redirections open.
        """
        changes = self._changes
        if writes:
            changes = [Change(Turn(_AT_THE_START, False, True), writes, False), *changes]
        stale: set[int] = set()
        for (name, patterns), readers in self._readers.items():
            sources = self._stores.get(name, []) + self._changers(changes, name, patterns, inputs)
            first = min([it.number for it in sources], default=None)
            overtakers = {it.number for it in sources if it.overtakes}
            for turn in readers:
                follows = first is not None and first < turn.number
                overtaken = len(overtakers) > int(turn.number in overtakers)
                if follows or overtaken or (name == STDIN and turn.fed):
                    stale.add(turn.number)
        return stale

    def _changers(
        self, changes: list[Change], name: str, patterns: tuple[str, ...], inputs: list[str]
    ) -> list[Turn]:
        """The commands that may change a file which the patterns match."""
        held = compile_patterns(patterns, True)  # Some file systems ignore case.
        if held is None or not changes:
            return []
        inside = len(self.folders) > _MOST_FOLDERS or any(
            held.matches(f"/{folder}/") for folder in self.folders
        )
        # A name such as /dev/fd/3 can stand for any file that is open.
        is_open = any(held.matches(f"/{path}") for path in inputs)
        return [
            change.turn
            for change in changes
            if inside
            or (change.anywhere and name != _PROGRAMS)
            or (is_open and any("/" in path for path in change.paths))
            or any(held.matches(f"/{path}") for path in self._places(change))
        ]

    def _places(self, change: Change) -> list[str]:
        """Its paths as written, and as seen from each folder that the string may be in."""
        if change.places is None:
            folders, entered = [""], ""
            for folder in self.folders:
                entered = join(entered, folder)
                folders += [folder, entered]
            joined = [join(folder, path) for folder in set(folders) for path in change.paths]
            change.places = [*change.paths, *[normpath(it).replace("//", "/") for it in joined]]
        return change.places


@lru_cache(maxsize=1024)
def _entries(
    tables: Tables, plan: Plan, field: str
) -> list[tuple[Trigger, tuple[str, ...], Traces]]:
    """Those of a field's entries that bear on other commands."""
    rules = plan.sources[field].rules
    return [
        (Trigger(entry, rules.insensitive, tables.effects), entry.adds, entry.traces)
        for entry in rules.entries
        if (entry.traces != _NO_TRACES or not _CHANGES.isdisjoint(entry.adds))
        and plan.name not in entry.except_in
    ]


def _paths_within(words: list[str]) -> list[str]:
    """A path may be attached to a flag, or stand in a script."""
    parts = " ".join(words).translate(_AROUND_A_PATH).split()
    return [*words, *[part[2:] if part[0] == "-" else part for part in parts]]


def _change(turn: Turn, named: list[tuple[str, ...] | None], line: Line) -> Change:
    paths: list[str] = []
    for fields in named:
        if fields is None:
            return Change(turn, _paths_within(line.args), True)
        for name in fields:
            value = line.fields.get(name)
            if isinstance(value, str):
                paths.append(value)
            elif isinstance(value, tuple):
                paths.extend(value)
    return Change(turn, paths, False)
