"""Which target a corpus file tests, and which corpus file a target's cases go to."""

import os
import stat
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from argvfuzz.errors import UserError
from argvfuzz.targets.naming import with_project_settings
from argvfuzz.targets.spec import GRAMMAR_SUFFIXES, Kind, Spec
from toolgrammar.corpus import Corpus, grammar_for, load_corpus
from toolgrammar.library import locate

SUFFIXES = (".corpus.yaml", ".corpus.yml", ".corpus.toml")


def project_of(corpus: Path) -> str:
    """The folder that the paths in a corpus file's `target` start from."""
    return str(Path(os.path.abspath(corpus)).parent.parent)


def corpus_spec(corpus: Corpus) -> Spec:
    path = corpus.path
    if corpus.target is not None:
        try:
            return with_project_settings(Spec.from_json(corpus.target, project_of(path)))
        except UserError as error:
            raise UserError(f"{path}: {error}") from None
    grammar = grammar_for(path)
    if grammar is None:
        raise UserError(
            f"{path}: no grammar of that name is beside it, in ../grammars or bundled. "
            "Name one in the file, as in target: {grammar: tool.grammar.yaml}."
        )
    return Spec(grammar=os.path.abspath(grammar))


def corpus_for(spec: Spec, project: Path, *, inside_project: bool = False) -> Path:
    """The target's corpus file, which may not exist yet."""
    for path in _beside_grammar(spec):
        wanted = not inside_project or path.resolve().is_relative_to(project.resolve())
        if wanted and path.exists() and is_writable(path) and _is_corpus_of(path, spec):
            return path
    for number in count(1):  # Two targets can share a name.
        stem = spec.slug if number == 1 else f"{spec.slug}-{number}"
        paths = [project / "corpus" / (stem + suffix) for suffix in SUFFIXES]
        existing = [path for path in paths if path.exists()]
        if ours := [path for path in existing if _is_corpus_of(path, spec)]:
            return ours[0]
        if not existing:
            break
    return paths[0]


def needs_target(path: Path, spec: Spec) -> bool:
    """Whether a new corpus file has to name its target, as its own name doesn't."""
    found = grammar_for(path)
    return found is None or essence(spec) != essence(Spec(grammar=str(found)))


def essence(spec: Spec) -> Spec:
    """What is tested, without the settings of how."""
    return replace(
        spec,
        grammar=spec.grammar and os.path.realpath(locate(spec.grammar)),
        forbid=tuple(sorted(spec.forbid)),
        **{key: getattr(Spec, key) for key in ("expect", "path", "folder", "timeout", "sandbox")},
    )


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.resolve().parts)


def is_writable(path: Path) -> bool:
    """Replacing a file needs no right to write it, so its mode is looked at as well."""
    return not is_installed(path) and bool(path.stat().st_mode & stat.S_IWUSR)


def _beside_grammar(spec: Spec) -> Iterator[Path]:
    if spec.kind is Kind.GRAMMAR and spec.grammar and spec.grammar.endswith(GRAMMAR_SUFFIXES):
        folder = Path(spec.grammar).parent
        for place in (folder, folder.parent / "corpus"):
            yield from (place / (spec.name + suffix) for suffix in SUFFIXES)


def _is_corpus_of(path: Path, spec: Spec) -> bool:
    corpus = load_corpus(path)
    if corpus.target is None:
        return not needs_target(path, spec)
    return essence(corpus_spec(corpus)) == essence(spec)
