"""Where a grammar's cases lie. A process asks before it is confined, so this imports no parser."""

from pathlib import Path

_SUFFIXES = (".yaml", ".yml", ".toml")


def corpora_beside(grammar: Path) -> list[Path]:
    stem = grammar.stem.removesuffix(".grammar")
    return [
        folder / f"{stem}.corpus{suffix}"
        for folder in (grammar.parent, grammar.resolve().parent.parent / "corpus")
        for suffix in _SUFFIXES
    ]
