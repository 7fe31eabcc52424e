"""The whole page. It has no script and loads nothing, and its policy forbids both."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from argvfuzz.inputs.quoting import counted
from argvfuzz.report.cards import ranking
from argvfuzz.report.gathering import Dossier
from argvfuzz.report.maps import grammar_map, line_map
from argvfuzz.report.markup import Html, duration, gauge, tag
from argvfuzz.report.plot import plot
from argvfuzz.store.state import LastRun
from argvfuzz.targets.spec import Spec

_MOST_OPEN_TARGETS = 3
_COLUMNS = ("Target", "Findings", "Inputs", "Time", "Edges", "Behaviours", "Grammar", "Lines")
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
"""


def page(dossiers: list[Dossier]) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    found = sum(len(dossier.findings) for dossier in dossiers)
    subject = dossiers[0].slug if len(dossiers) == 1 else counted(len(dossiers), "target")
    verdict = f"{counted(found, 'finding') if found else 'No findings'} in {subject}"
    opened = len(dossiers) <= _MOST_OPEN_TARGETS
    main = tag(
        "main",
        tag("header", tag("p.brand", "argvfuzz report"), tag("h1", verdict)),
        ranking(dossiers) if found else None,
        (tag("p.remark", tag("b", it.slug), " ", text) for it in dossiers for text in it.remarks),
        tag("h2", "Coverage"),
        _overview(dossiers),
        (_section(dossier, opened) for dossier in dossiers),
    )
    head = _HEAD.format(policy=policy) + tag("title", f"argvfuzz: {verdict}")
    return f"{head}\n{tag('style', Html(style))}\n{main}\n</html>\n"


def _overview(dossiers: list[Dossier]) -> Html:
    rows = [_figures(dossier) for dossier in dossiers]
    columns = [name for name in _COLUMNS if any(name in row for row in rows)]
    return _table(columns, [[row.get(name) for name in columns] for row in rows])


def _table(columns: Sequence[str], rows: Sequence[Sequence[str | None]]) -> Html:
    head = tag("thead", tag("tr", (tag("th", name) for name in columns)))
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("div.overview", tag("table", head, tag("tbody", body)))


def _figures(dossier: Dossier) -> dict[str, str]:
    found = len(dossier.findings)
    row: dict[str, str] = {
        "Target": tag("a", dossier.slug, href=f"#target-{dossier.slug}"),
        "Findings": tag("span.check" if found else "span.muted", f"{found:,}"),
    }
    if dossier.run:
        end = dossier.run.timeline[-1]
        row |= {"Inputs": f"{end.runs:,}", "Time": duration(end.seconds)}
        row["Edges" if dossier.run.spec.kind.has_edges else "Behaviours"] = f"{end.edges:,}"
        if goals := _goals(dossier.run):
            row["Grammar"] = gauge(end.goals, goals)
    if dossier.lines:
        row["Lines"] = gauge(dossier.lines.reached, dossier.lines.statements)
    return row


def _goals(run: LastRun) -> int:
    return int(run.timeline[-1].goals) + len(run.unreached)


def _section(dossier: Dossier, opened: bool) -> Html:
    summary = tag("summary", tag("b", dossier.slug), tag("span.muted", _description(dossier.spec)))
    # A link to an element inside a closed <details> opens it.
    body = tag("div", _coverage(dossier), id=f"target-{dossier.slug}")
    return tag("details.target", summary, body, open=opened)


def _description(spec: Spec | None) -> str:
    return spec.kind.description if spec else ""


def _coverage(dossier: Dossier) -> Iterator[Html]:
    if run := dossier.run:
        kind = run.spec.kind
        build = f", on the {run.build} build" * (kind.compiled or run.build != "python")
        yield tag("p.legend", f"The last run began at {run.started}{build}.")
        counts = "Edges of code" if kind.has_edges else "Behaviours seen"
        plots = [plot(counts, [(it.seconds, int(it.edges)) for it in run.timeline])]
        if goals := _goals(run):
            points = [(it.seconds, int(it.goals)) for it in run.timeline]
            plots.append(plot("Goals of the grammar", points, goals))
        yield tag("div.plots", plots)
    else:
        yield tag("p.legend", "This folder has no figures of a run of this target.")
    if dossier.areas:
        learnt = dossier.run and dossier.run.options
        yield grammar_map(dossier.areas, f"{'Commands' if learnt else 'Actions'} and options")
    if dossier.run and dossier.run.refusals:
        items = (tag("li", what, ": ", tag("code", line)) for what, line in dossier.run.refusals)
        yield tag("div", tag("h3", "Refused by the sandbox"), tag("ul", items))
    if dossier.lines:
        yield line_map(dossier.lines)
    if dossier.run and dossier.run.stages:
        yield tag("div", tag("h3", "What each stage cost and found"), _stages(dossier.run))


def _stages(run: LastRun) -> Html:
    rows = [
        [name, duration(seconds), *(f"{count:,}" for count in counts)]
        for name, seconds, *counts in run.stages
    ]
    return _table(("Stage", "Time", "Inputs", "New coverage", "Findings"), rows)
