"""Finds the cases that paths name, and the target that each is held to."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.gate.gate import input_files
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import FORBIDDEN
from argvfuzz.store.corpora import SUFFIXES, corpus_spec, input_of
from argvfuzz.store.findings import SavedInput, is_record, load_input
from argvfuzz.targets.spec import Spec
from toolgrammar.corpus import Case, Corpus, load_corpus
from toolgrammar.files import SUFFIXES as DOCUMENT_SUFFIXES


@dataclass(frozen=True)
class Item:
    """An input to check: a corpus file's case, or a saved crash, which expects nothing."""

    file: Path
    program: str
    input: Input
    case: Case | None = None
    build: str = "python"  # The one that showed its failure.
    frequency: Sequence[int] | None = None  # If that showed only now and then.
    parsed: bool = False  # Whether it is a finding whose line got past the target's parser.
    forbidden: bool = False  # Whether it is a finding that a policy has to stop.


@dataclass(frozen=True)
class CaseSuite:
    name: str
    spec: Spec
    items: list[Item]


def find_suites(paths: Iterable[Path]) -> list[CaseSuite]:
    """A suite for each corpus file, and one for each target's saved crashes."""
    paths = list(paths)
    suites: dict[str, CaseSuite] = {}
    crashes: dict[str, Path] = {}
    for path in paths:
        corpora, saved = _files(path)
        found = {os.path.realpath(file): corpus_suite(file) for file in corpora}
        # An empty crashes/ is how a healthy project looks.
        if not (saved or _in_crashes(path) or any(suite.items for suite in found.values())):
            raise UserError(f"{path}: no case here. {_WHAT_COUNTS}")
        suites |= {key: suite for key, suite in found.items() if suite.items}
        crashes |= {os.path.realpath(file): file for file in saved}
    if not suites and not crashes:
        raise UserError(f"{', '.join(map(str, paths))}: no case here. {_WHAT_COUNTS}")
    return [*suites.values(), *_crash_suites(map(load_input, crashes.values()))]


def corpus_suite(path: Path) -> CaseSuite:
    corpus = load_corpus(path)
    spec = corpus_spec(corpus)
    for case in corpus.cases:
        if case.action is not None and spec.kind.grammar() is None:
            raise UserError(
                f"{path}:{case.line}: {spec.kind.description} has no reading. Remove the action."
            )
    whole = spec.kind.names_program
    items = [_case_item(corpus, case, whole) for case in corpus.cases]
    return CaseSuite(str(path), spec, items)


_CASES = re.compile(r"""^(\{\s*)?["']?case["']?\s*[:=]\s*(\[|#|$)|^\[\[case\]\]""", re.MULTILINE)
_PROMOTED = re.compile(r"[a-z-]+: ")  # The note of a promoted finding begins with its check.
_IS_A_COPY = re.compile(r"(~|\.(bak|orig|md|py))$")  # A backup, or a text about cases.
_WHAT_COUNTS = "Name a corpus file, a folder of *.corpus.yaml or *.corpus.toml files, or crashes/."


def _case_item(corpus: Corpus, case: Case, whole: bool) -> Item:
    hints = case.hints
    frequency = [*map(int, hints["frequency"].split(" of "))] if "frequency" in hints else None
    parsed = bool(_PROMOTED.match(case.note)) and not hints.get("rejected")
    given, build = input_of(corpus, case, whole), hints.get("build", "python")
    program, forbidden = "" if whole else case.argv[0], case.note.startswith(f"{FORBIDDEN}: ")
    return Item(corpus.path, program, given, case, build, frequency, parsed, forbidden)


def _crash_item(saved: SavedInput, program: str) -> Item:
    if saved.record is None:
        return Item(saved.path, program, saved.input, None, saved.build)
    frequency, forbidden = saved.record.failure.frequency, saved.record.failure.check == FORBIDDEN
    return Item(saved.path, program, saved.input, None, saved.build, frequency, True, forbidden)


def _files(path: Path) -> tuple[list[Path], list[Path]]:
    """The corpus files and the saved crashes that one path names."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. {_WHAT_COUNTS}")
    if not path.is_dir():
        if path.suffix.lower() in DOCUMENT_SUFFIXES:
            return [path], []
        return [], [] if is_record(path) else [path]
    corpora = sorted(file for file in path.iterdir() if _is_corpus(file))
    _refuse_near_names(path)
    holds_crashes = _in_crashes(path) or any(map(is_record, path.glob("[!.]*.json")))
    saved = input_files(path) if holds_crashes else []
    return corpora, [file for file in saved if not _is_corpus(file)]


def _is_corpus(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES) and not path.name.startswith(".")


def _refuse_near_names(folder: Path) -> None:
    """A file of cases that is passed over would keep the gate green."""
    for file in sorted(folder.glob("[!.]*")):
        name = file.name.lower()
        if _is_corpus(file) or _IS_A_COPY.search(name) or not file.is_file():
            continue
        with file.open(encoding="utf-8-sig", errors="replace") as text:
            if _CASES.search(text.read(1 << 16)):
                suffix = ".toml" if "toml" in name else ".yaml"
                wanted = f"{file.name.partition('.')[0]}.corpus{suffix}"
                raise UserError(f"{file}: it holds cases, but is not read. Name it {wanted}.")


def _in_crashes(path: Path) -> bool:
    whole = Path(os.path.abspath(path))
    return "crashes" in (whole.name, whole.parent.name)


def _crash_suites(crashes: Iterable[SavedInput]) -> list[CaseSuite]:
    by_target: dict[Spec, list[SavedInput]] = {}
    for saved in crashes:
        if saved.spec is None:
            raise UserError(
                f"{saved.path}: this is no corpus file, and no record names its target. "
                "Make it a case with: argvfuzz promote FILE --target TARGET"
            )
        by_target.setdefault(saved.spec, []).append(saved)
    suites = []
    for spec, inputs in by_target.items():
        items = [_crash_item(saved, spec.kind.program) for saved in inputs]
        suites.append(CaseSuite(str(inputs[0].path.parent), spec, items))
    return suites
