"""The end of a run, as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from argvfuzz.campaign.events import Finished, Standing
from argvfuzz.campaign.triage import MOST_FINDINGS
from argvfuzz.cli.showing import finding_json, finding_text, shown_path
from argvfuzz.inputs.quoting import argv_line, counted, first_few, printable
from argvfuzz.observe.stage_counts import StageFigures
from argvfuzz.store.accepted import NAME as ACCEPTED
from argvfuzz.store.findings import Finding
from argvfuzz.triage.ranking import ranked
from argvfuzz.triage.wording import headline, short_line

_MOST_UNREACHED = 8
_MOST_REFUSALS = 5
_WIDEST_CELL = 48


def figures(standing: Standing) -> str:
    rate = standing.runs / standing.seconds if standing.seconds else 0
    parts = [
        f"{counted(standing.runs, 'input')} in {standing.seconds:.0f} s ({rate:,.0f}/s)",
        standing.reach,
        *([f"grammar {standing.goals_reached:,}/{standing.goals:,}"] if standing.goals else []),
        counted(len(standing.findings), "finding"),
    ]
    return f"{standing.label}: {', '.join(parts)}"


def summary_text(finished: Finished) -> str:
    standings = finished.standings
    lines = [
        finding_text(finding) + "\n"
        for standing in standings
        for finding in standing.findings
        if not finding.record.confirmed  # The others were shown when they were found.
    ]
    if len(standings) == 1:
        lines += [figures(standings[0]), f"  Lines: {_endings(standings[0])}"]
    else:
        lines += _table(standings)
    for standing in standings:
        if notes := list(_notes(standing)):
            lines += notes if len(standings) == 1 else [f"{standing.label}:", *notes]
    lines += _unreached(finished)
    lines += _ranking(finished.findings)
    accepted = sum(finding.accepted is not None for finding in finished.findings)
    counting = sum(finding.counts for finding in finished.findings)
    found, old = counted(counting, "finding"), len(finished.findings) - accepted - counting
    found += f" and {old:,} preexisting" if old else ""
    found += f" and {accepted:,} accepted" if accepted else ""
    suspected = sum(len(standing.suspected) for standing in standings)
    found += f", {counted(suspected, 'suspected hang')}" if suspected else ""
    untested = finished.error and any(standing.untested for standing in standings)
    ending = "Interrupted" if finished.interrupted else "Not tested" if untested else "Done"
    lines.append(f"{ending}: {found}, seed {finished.seed}.")
    return printable("\n".join(lines))


def summary_json(finished: Finished) -> dict[str, Any]:
    """One target's figures; or the totals of several, with each one's under `targets`."""
    run: dict[str, Any] = {"seed": finished.seed, "interrupted": finished.interrupted}
    run |= {"error": finished.error} if finished.error else {}
    pairs = list(zip(finished.standings, finished.unreached, strict=True))
    if len(pairs) == 1:
        return _json(*zip(*pairs, strict=True)) | run
    targets = [_json([standing], [unreached]) for standing, unreached in pairs]
    return _json(finished.standings, ()) | run | {"targets": targets}


def _json(standings: Sequence[Standing], unreached: Sequence[Sequence[str]]) -> dict[str, Any]:
    groups = ranked(finding for standing in standings for finding in standing.findings)
    return {
        "target": " ".join(standing.label for standing in standings),
        "build": standings[0].build.kind,
        "asan": standings[0].build.asan,
        "runs": sum(standing.runs for standing in standings),
        "seconds": round(sum(standing.seconds for standing in standings), 2),
        "coverage": {
            "edges": max(standing.edges for standing in standings),
            "grammar": {
                "covered": sum(standing.goals_reached for standing in standings),
                "total": sum(standing.goals for standing in standings),
                "unreached": [goal for goals in unreached for goal in goals],
            },
        },
        "lines": {
            ending: sum(standing.lines.get(ending, 0) for standing in standings)
            for each in standings
            for ending in each.lines
        },
        "refusals": sum(standing.refusals for standing in standings),
        "refused_calls": [
            refusal._asdict() | {"argv": argv}
            for standing in standings
            for refusal, argv in standing.refused_calls
        ],
        "remarks": [remark for standing in standings for remark in standing.remarks],
        "depth": _depth_json(standings[0]) if len(standings) == 1 else None,
        "stages": _stages(standings),
        "fails_on_every_input": any(standing.always_fails for standing in standings),
        "findings": [finding_json(it, group.cause) for group in groups for it in group.findings],
        "mended": [entry.as_json() for standing in standings for entry in standing.mended],
        "unrepeatable": [finding_json(f) for standing in standings for f in standing.unrepeatable],
        "suspected": [finding_json(f) for standing in standings for f in standing.suspected],
    }


def _depth_json(standing: Standing) -> dict[str, Any] | None:
    if (shallowness := standing.shallowness) is None:
        return None
    depth = shallowness.depth
    ending = {"status": depth.status, "message": depth.message, "share": round(depth.share, 2)}
    return {
        "shallow": shallowness.is_shallow,
        "blocks": depth.blocks,
        "beyond_help": depth.beyond_help,
        "commonest_ending": ending if depth.share else None,
        "commands_never_reached": shallowness.unreached,
        "commands_never_successful": shallowness.stuck,
        "would_help": shallowness.remedies,
    }


def _depth_lines(standing: Standing) -> Iterator[str]:
    if (shallowness := standing.shallowness) is None or not shallowness.is_shallow:
        return
    depth, unit = shallowness.depth, "block" if standing.spec.kind.has_edges else "behaviour"
    reached = f"{depth.beyond_help:,} of the {counted(depth.blocks, unit)} that it reached"
    whole = f"it reached {counted(depth.blocks, unit)}, and met no help"
    yield f"  This run was shallow: {f'{reached} are beyond --help' if depth.has_help else whole}."
    if depth.share:
        how = f"status {depth.status}{depth.message and f': {depth.message}'}"
        yield f"    The commonest ending, of {depth.share:.0%} of the accepted lines, is {how}"
    for what, names in ("reached", shallowness.unreached), ("successful", shallowness.stuck):
        if names:
            yield f"    Commands never {what}: {first_few(names, _MOST_UNREACHED)}"
    yield "    What would help:"
    yield from (f"      {remedy}" for remedy in shallowness.remedies)


def _stages(standings: Sequence[Standing]) -> list[dict[str, Any]]:
    totals: dict[str, dict[str, Any]] = {}
    for name, *counts in (stage for standing in standings for stage in standing.stages):
        total = totals.setdefault(name, {"name": name})
        for key, count in zip(StageFigures._fields[1:], counts, strict=True):
            total[key] = round(total.get(key, 0) + count, 3)
    return list(totals.values())


def _endings(standing: Standing) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in standing.lines.items())


def _table(standings: Sequence[Standing]) -> list[str]:
    endings = list(dict.fromkeys(name for it in standings for name, n in it.lines.items() if n))
    reach = "edges" if all(it.spec.kind.has_edges for it in standings) else "coverage"
    rows = [["target", "seconds", "inputs", *endings, reach, "grammar", "findings"]]
    for it in standings:
        counts = [it.runs, *(it.lines.get(name, 0) for name in endings), it.edges]
        goals = f"{it.goals_reached:,}/{it.goals:,}" if it.goals else "-"
        numbers = [f"{it.seconds:.1f}", *(f"{count:,}" for count in counts)]
        rows.append([it.label, *numbers, goals, str(len(it.findings))])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]


def _notes(standing: Standing) -> Iterator[str]:
    yield from (f"  {remark}" for remark in standing.remarks)
    yield from _depth_lines(standing)
    if standing.always_fails:
        yield "  It fails on every input, so the fault is in how it starts, not in a command line."
    if len(standing.findings) >= MOST_FINDINGS:
        yield f"  A run keeps at most {MOST_FINDINGS} findings; there may be more."
    if standing.refusals:
        yield f"  The sandbox refused something to {counted(standing.refusals, 'input')}:"
    for refusal, argv in standing.refused_calls[:_MOST_REFUSALS]:
        yield f"    {refusal}"
        yield f"      {argv_line(standing.program, argv)}"
    if (more := len(standing.refused_calls) - _MOST_REFUSALS) > 0:
        yield f"    and {more} more, which --json lists"
    for finding in standing.unrepeatable:
        yield f"  Not a finding, as it did not fail in a fresh process: {shown_path(finding.path)}"
    for finding in standing.suspected:
        yield f"  The run ended before it could tell if this hangs: {shown_path(finding.path)}"
    for entry in standing.mended:
        yield f"  Accepted, but it no longer fails: {': '.join(entry.identity)}"
        yield f"    Remove line {entry.line} of {ACCEPTED}."


def _ranking(findings: Sequence[Finding]) -> list[str]:
    rows: list[list[str]] = []
    for number, group in enumerate(ranked(findings), 1):
        several = len(group.findings) > 1
        if several:
            rows.append([f"{number}.", f"{len(group.findings)} with one cause: {group.cause}"])
        for finding in group.findings:
            record = finding.record
            what = "accepted: " * (finding.accepted is not None) + headline(record.failure)
            what = "preexisting: " * record.failure.preexisting + what
            line = short_line(record.failure, finding.input, record.spec.kind.program)
            cells = [_cut(printable(it)) for it in (what, line)]
            rows.append(["" if several else f"{number}.", *cells, shown_path(finding.path)])
    widths = [max((len(row[at]) for row in rows if row[2:]), default=0) for at in (1, 2)]
    lines = [
        "  ".join([number.rjust(4), *map(str.ljust, cells, [*widths, 0])]).rstrip()
        for number, *cells in rows
    ]
    return ["Findings, the likeliest bugs first:", *lines] if rows else []


def _cut(text: str) -> str:
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "..."


def _unreached(finished: Finished) -> Iterator[str]:
    several = len(finished.standings) > 1
    goals = [
        f"{standing.label} {goal}" if several else goal
        for standing, unreached in zip(finished.standings, finished.unreached, strict=True)
        for goal in unreached
        if standing.runs
    ]
    yield from (f"  never reached: {it}".replace("\n", "\\n") for it in goals[:_MOST_UNREACHED])
    if (more := len(goals) - _MOST_UNREACHED) > 0:
        yield f"  and {more:,} more, which --json and argvfuzz report list"
