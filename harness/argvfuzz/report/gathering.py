"""Reads what runs have left in a project. Whatever can't be read becomes a remark on the page."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.inputs.codec import decode_input
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.observe.identity import is_same
from argvfuzz.report import compiled_lines
from argvfuzz.report.goals import Area, areas
from argvfuzz.report.lines import LineCoverage, measure
from argvfuzz.store import accepted, findings
from argvfuzz.store.findings import Record
from argvfuzz.store.state import LastRun, State, units
from argvfuzz.targets.spec import Spec
from toolgrammar import GrammarError


@dataclass(frozen=True)
class Saved:
    """An input in `crashes/`."""

    path: Path
    input: Input
    record: Record | None
    accepted: str | None = None


@dataclass
class Dossier:
    """All that is known of one target."""

    slug: str
    spec: Spec | None = None
    program: str = ""
    run: LastRun | None = None
    findings: list[Saved] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    lines: LineCoverage | None = None
    remarks: list[str] = field(default_factory=list)

    @contextlib.contextmanager
    def remarking(self, loss: str) -> Iterator[None]:
        try:
            yield
        except (UserError, GrammarError, OSError) as error:
            self.remarks.append(f"{loss}: {error}")


def gather(project: Path) -> list[Dossier]:
    """The targets that have a run or a finding; those with the most findings first."""
    slugs = {state.folder.name for state in State.all_in(project)}
    slugs |= {folder.name for folder in (project / "crashes").glob("*/")}
    dossiers = (_dossier(project, slug) for slug in sorted(slugs))
    known = [it for it in dossiers if it.run or it.findings or it.remarks]
    return sorted(known, key=lambda it: -len(it.findings))


def _dossier(project: Path, slug: str) -> Dossier:
    dossier, state = Dossier(slug), State(project, slug)
    with dossier.remarking("The last run is left out"):
        dossier.run = _checked_run(state)
    for path in findings.inputs_in(project / "crashes" / slug):
        with dossier.remarking("A finding is left out"):
            dossier.findings.append(_saved(path, dossier))
    with dossier.remarking("No finding is shown as accepted"):
        dossier.findings = [replace(it, accepted=_reason(it, project)) for it in dossier.findings]
    run = dossier.run
    spec = run.spec if run else next((it.record.spec for it in dossier.findings if it.record), None)
    dossier.spec, dossier.program = spec, spec.name if spec else slug
    if spec is None:
        return dossier
    with dossier.remarking("There is no map of the grammar"):
        dossier.program = spec.kind.program
        dossier.areas = areas(run) if run else []
    with dossier.remarking("There is no line coverage"):
        corpus = sorted(units(state.corpus).values())
        if corpus and spec.kind.python_code:
            dossier.lines = measure(spec, corpus)
        elif corpus and spec.kind.executable and spec.kind.has_edges:
            dossier.lines = compiled_lines.measure(spec, corpus)
    return dossier


def _reason(saved: Saved, project: Path) -> str | None:
    """Why the finding is accepted, if it is."""
    if saved.record is None:
        return None
    failure = saved.record.failure
    for entry in accepted.load(project, saved.record.spec):
        is_its_input = entry.input == saved.input and is_same(entry.as_failure(), failure)
        if is_its_input or entry.identity == failure.identity:
            return entry.reason
    return None


def _checked_run(state: State) -> LastRun | None:
    run = state.last_run()
    if run is None:
        return None
    numbers = [number for sample in run.timeline for number in astuple(sample)]
    counts = all(type(it) in (int, float) and 0 <= it < math.inf for it in numbers)
    names = isinstance(run.unreached, list) and _are_text(run.build, run.started, *run.unreached)
    names = names and _are_text(*(text for refusal in run.refusals for text in refusal))
    if not (numbers and counts and names):
        raise UserError(f"{state.folder}: these are not a run's figures.")
    return run


def _saved(path: Path, dossier: Dossier) -> Saved:
    with dossier.remarking("A finding is shown without its record"):
        saved = findings.load_input(path)
        if saved.record and not _is_sound(saved.record):
            raise UserError(f"{path}.json: this is not a finding's record.")
        return Saved(path, saved.input, saved.record)
    with path.open("rb") as file:
        return Saved(path, decode_input(file.read(findings.LARGEST_INPUT)), None)


def _is_sound(record: Record) -> bool:
    failure = record.failure
    try:
        shell_line([*failure.argv, *(other.texts() if (other := failure.other_input) else ())])
    except (AttributeError, TypeError, ValueError):
        return False
    details = failure.traceback or "", failure.diff or ""
    texts = _are_text(failure.check, failure.place, failure.message, *details)
    return texts and isinstance(failure.readings or {}, dict)


def _are_text(*values: object) -> bool:
    return all(isinstance(value, str) for value in values)
