"""A loaded grammar, and the other grammars with which it reads inner commands."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from toolgrammar.errors import GrammarError
from toolgrammar.library import bundled_grammars, grammars_in, locate
from toolgrammar.reader import Reader
from toolgrammar.reading import Action, Unmodeled
from toolgrammar.schema import Schema


def load(name_or_path: str | os.PathLike[str]) -> "Grammar":
    """A bundled grammar by its name, or the one in a YAML or TOML file."""
    path = locate(name_or_path)
    return Grammar(_read_schema(path), path)


class Grammar:
    """The command lines of one program. `load` makes one."""

    def __init__(
        self, schema: Schema, path: Path, loaded: "dict[Path, Grammar | None] | None" = None
    ) -> None:
        self.schema = schema
        self.path = path
        self.reader = Reader(schema, self._inner_reader)
        self._folder = path.absolute().parent
        # Wrappers that reach one another share this, so that each file is loaded once.
        self._loaded: dict[Path, Grammar | None] = loaded or {path.absolute(): self}

    @property
    def name(self) -> str:
        return self.schema.name

    @property
    def program(self) -> str:
        return self.schema.program

    @property
    def effects(self) -> dict[str, str]:
        """The description of each effect that the grammar declares."""
        return dict(self.schema.effects)

    def parse(self, args: Sequence[str]) -> Action | Unmodeled:
        """Read the words after the program's name. No list of strings makes this raise."""
        if isinstance(args, list):
            return self.reader.read(args)
        if isinstance(args, str):
            raise TypeError("parse takes a list of words, not one string")
        return self.reader.read(list(args))

    def inner(self, program: str) -> "Grammar | None":
        """The grammar that reads an inner command which begins with this word."""
        path = self._known.get(program)
        if path is None:
            return None
        if path not in self._loaded:
            try:
                self._loaded[path] = Grammar(_read_schema(path), path, self._loaded)
            except GrammarError:
                self._loaded[path] = None
        grammar = self._loaded[path]
        return grammar if grammar is not None and grammar.program == program else None

    def inner_programs(self) -> list[str]:
        """The words for which `inner` has a file to try. None of the files is loaded."""
        return sorted(self._known)

    @cached_property
    def _known(self) -> dict[str, Path]:
        return bundled_grammars() | grammars_in(self._folder)

    def _inner_reader(self, program: str) -> Reader | None:
        grammar = self.inner(program)
        return None if grammar is None else grammar.reader

    def __repr__(self) -> str:
        return f"<Grammar {self.name} from {self.path}>"


def _read_schema(path: Path) -> Schema:
    from toolgrammar.loading.top_level import read_schema

    return read_schema(str(path))
