"""The results as tables, the unseen half first."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from rich.table import Table

from bench.search_cases.kinds import KINDS
from bench.search_cases.running import Result

HALVES = ("unseen", "tuning")


def tables(results: list[Result], base: str, detailed: Iterable[str]) -> Iterator[Table]:
    """Each side beside the base. A half that is `detailed` also gets a row for each case."""
    sides = _grouped(results, lambda it: it.side)
    bases = {(it.case, it.seed): it for it in sides.get(base, [])}
    others = [side for side in sides if side != base]
    for half in HALVES:
        for side in others or sides:
            runs = [it for it in sides[side] if it.half == half]
            paired = [it for it in runs if (it.case, it.seed) in bases]
            if others and paired:
                pairs = [(bases[it.case, it.seed], it) for it in paired]
                yield _table(f"{half}: {base} → {side}", pairs, half in detailed)
            elif runs:
                yield _table(f"{half}: {side}", [(it,) for it in runs], half in detailed)


def _table(title: str, runs: list[tuple[Result, ...]], detailed: bool) -> Table:
    table = Table("", "reached", "ratio", "faults", "mended", "inputs", title=title, box=None)
    for kind in KINDS.values():
        cases = _grouped([it for it in runs if it[0].kind == kind.kind], lambda it: it[0].case)
        if cases:
            heading = f"{kind.kind}: {len(cases)}, in {kind.unit}"
            table.add_row(heading, *_cells(list(cases.values())), style="bold")
        for name in sorted(cases) if detailed else ():
            table.add_row(f"  {name}", *_cells([cases[name]]))
    return table


def _cells(cases: list[list[tuple[Result, ...]]]) -> list[str]:
    """A case's figure is its mean over the seeds, and a kind's is the sum of its cases'."""
    sides = range(len(cases[0][0]))

    def means(figure: Callable[[Result], int], side: int) -> list[float]:
        return [statistics.fmean(figure(it[side]) for it in runs) for runs in cases]

    def totals(figure: Callable[[Result], int], digits: int) -> str:
        return " → ".join(f"{sum(means(figure, side)):,.{digits}f}" for side in sides)

    # With 1 added, a case that reaches nothing still has a ratio.
    reach = [statistics.geometric_mean(means(lambda it: it.reached + 1, side)) for side in sides]
    return [
        totals(lambda it: it.reached, 0),
        f"{reach[1] / reach[0]:.2f}" if len(reach) > 1 else "",
        totals(lambda it: len(it.faults), 1),
        "" if cases[0][0][0].mended is None else totals(lambda it: len(it.mended), 1),
        totals(lambda it: it.inputs, 0),
    ]


def _grouped(items: list, key: Callable) -> dict[str, list]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
