"""Where grammar and corpus files are: the bundled ones, and those in a folder."""

import os
from pathlib import Path

from toolgrammar.errors import GrammarError, did_you_mean, quoted
from toolgrammar.files import DATA, SUFFIXES, grammar_files


def bundled_folder(name: str) -> Path:
    """`grammars` or `corpus`."""
    return Path(DATA, name)


def grammars_in(folder: Path) -> dict[str, Path]:
    return {stem: Path(file) for stem, file in grammar_files(str(folder)).items()}


def bundled_grammars() -> dict[str, Path]:
    return grammars_in(bundled_folder("grammars"))


def bundled_names() -> list[str]:
    return sorted(bundled_grammars())


def bundled_corpus(name: str) -> Path | None:
    path = bundled_folder("corpus") / f"{name}.corpus.yaml"
    return path if name in bundled_grammars() and path.is_file() else None


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    """The file of a bundled grammar's name, or else the path itself."""
    if not isinstance(name_or_path, str):
        return Path(name_or_path)
    bundled = bundled_grammars()
    if name_or_path in bundled:
        return bundled[name_or_path]
    if os.sep in name_or_path or name_or_path.endswith(SUFFIXES) or os.path.exists(name_or_path):
        return Path(name_or_path)
    hint = did_you_mean(name_or_path, bundled) or f" Bundled: {', '.join(sorted(bundled))}."
    raise GrammarError(f"{quoted(name_or_path)} is neither a bundled grammar nor a file.{hint}")
