"""Which target a corpus file tests, and which corpus file a target's cases go to."""

import os
import stat
from itertools import count
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.inputs.input import Input
from argvfuzz.targets.naming import target_of_corpus
from argvfuzz.targets.spec import Spec
from toolgrammar.corpus import Case, Corpus, load_corpus

SUFFIXES = (".corpus.yaml", ".corpus.yml", ".corpus.toml")


def project_of(corpus: Path) -> str:
    """The folder that the paths in a corpus file's `target` start from."""
    return str(Path(os.path.abspath(corpus)).parent.parent)


def corpus_spec(corpus: Corpus) -> Spec:
    path = corpus.path
    if corpus.target is not None:
        try:
            return Spec.from_json(corpus.target, project_of(path)).kind.with_project_settings()
        except UserError as error:
            raise UserError(f"{path}: {error}") from None
    spec = target_of_corpus(path)
    if spec is None:
        raise UserError(
            f"{path}: no grammar of that name is beside it, in ../grammars or bundled. "
            "Name one in the file, as in target: {grammar: tool.grammar.yaml}."
        )
    return spec


def corpus_for(spec: Spec, project: Path, *, inside_project: bool = False) -> Path:
    """The target's corpus file, which may not exist yet."""
    for path in (it / (spec.name + end) for it in spec.kind.corpus_places() for end in SUFFIXES):
        wanted = not inside_project or path.resolve().is_relative_to(project.resolve())
        if wanted and path.exists() and is_writable(path) and _is_corpus_of(path, spec):
            return path
    for number in count(1):  # Two targets can share a name.
        stem = spec.shared_slug if number == 1 else f"{spec.shared_slug}-{number}"
        paths = [project / "corpus" / (stem + suffix) for suffix in SUFFIXES]
        existing = [path for path in paths if path.exists()]
        if ours := [path for path in existing if _is_corpus_of(path, spec)]:
            return ours[0]
        if not existing:
            break
    return paths[0]


def needs_target(path: Path, spec: Spec) -> bool:
    """Whether a new corpus file has to name its target, as its own name doesn't."""
    found = target_of_corpus(path)
    return found is None or spec.kind.essence() != found.kind.essence()


def input_of(corpus: Corpus, case: Case, names_program: bool = False) -> Input:
    try:
        return Input.from_parts(case.argv[0 if names_program else 1 :], case.parts)
    except ValueError as error:
        raise UserError(f"{corpus.path}:{case.line}: {error}.") from None


def cases_of(spec: Spec, project: Path) -> list[Input]:
    """The inputs of the project's corpus file for the target."""
    paths = dict.fromkeys(corpus_for(it, project) for it in (spec.replace(against=""), spec))
    corpora = (load_corpus(path) for path in paths if path.exists())
    return [input_of(it, case, spec.kind.names_program) for it in corpora for case in it.cases]


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.resolve().parts)


def is_writable(path: Path) -> bool:
    """Replacing a file needs no right to write it, so its mode is looked at as well."""
    return not is_installed(path) and bool(path.stat().st_mode & stat.S_IWUSR)


def _is_corpus_of(path: Path, spec: Spec) -> bool:
    corpus = load_corpus(path)
    if corpus.target is None:
        return not needs_target(path, spec)
    theirs = corpus_spec(corpus)
    if theirs.kind.essence() != spec.kind.essence():
        return False
    # One module under two import paths is two targets.
    both_placed = len(theirs.kind.origins) == len(spec.kind.origins)
    return not both_placed or theirs.shared_slug != spec.shared_slug or spec.is_same_target(theirs)
