"""A loaded grammar, and the other grammars with which it reads inner commands."""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from toolgrammar.errors import GrammarError
from toolgrammar.files import BUNDLED, grammar_files
from toolgrammar.reader import Reader
from toolgrammar.reading import Action, Unmodeled
from toolgrammar.schema import Schema

if TYPE_CHECKING:
    from pathlib import Path

    from toolgrammar.loading.excerpt import Outline

_EXCERPTS = 8  # For a process that reads more lines than this, a whole grammar is quicker.
_NUMBERED = re.compile(r"(.*[^0-9.])[0-9]+(?:\.[0-9]+)*")


def load(name_or_path: str | os.PathLike[str]) -> "Grammar":
    """A bundled grammar by its name, or the one in a YAML or TOML file."""
    if isinstance(name_or_path, str) and (bundled := Programs().grammar(name_or_path)):
        return bundled
    from toolgrammar.library import locate

    file = str(locate(name_or_path))
    grammar = Grammar(file, _read_schema(file), Programs())
    grammar.programs.add(grammar)
    return grammar


class Grammar:
    """The command lines of one program. `load` makes one."""

    def __init__(self, file: str, schema: Schema | None, programs: "Programs") -> None:
        """Without a schema the grammar is a bundled one, and is loaded as far as it is needed."""
        self.file = file
        self.programs = programs
        self._schema = schema
        self._reader: Reader | None = None
        self._outline: Outline | None = None
        self._excerpts = 0

    @property
    def schema(self) -> Schema:
        if self._schema is None:
            self._schema = _bundled_schema(self.file)
        return self._schema

    @property
    def path(self) -> "Path":
        from pathlib import Path

        return Path(self.file)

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
        words = args if isinstance(args, list) else as_list(args)
        return (self._reader or self.reader(words)).read(words)

    def reader(self, args: list[str]) -> Reader:
        """A reader that is good for these words."""
        if self._reader is not None:
            return self._reader
        if self._schema is None and self._excerpts < _EXCERPTS:
            self._excerpts += 1
            if (excerpt := self._excerpt(args)) is not None:
                return Reader(excerpt, self.programs.read)
        self._reader = Reader(self.schema, self.programs.read)
        return self._reader

    def _excerpt(self, args: list[str]) -> Schema | None:
        from toolgrammar.loading.excerpt import Outline

        self._outline = self._outline or Outline(self.file)
        return self._outline.schema_for(args)

    def inner(self, program: str) -> "Grammar | None":
        """The grammar that reads an inner command which begins with this word."""
        return self.programs.grammar(program)

    def inner_programs(self) -> list[str]:
        """The words for which `inner` has a file to try. None of the files is loaded."""
        return self.programs.names()

    def __repr__(self) -> str:
        return f"<Grammar {self.file}>"


class Programs:
    """The grammar of each program: the user's own, or else a bundled one.

    Wrappers that reach one another share this, so a bundled one finds the user's grammars too.
    """

    def __init__(self, grammars: Sequence[Grammar] = ()) -> None:
        self._folders: list[str] = [folder for it in grammars for folder in it.programs._folders]
        self._loaded: dict[str, Grammar | None] = {it.program: it for it in grammars}
        self._found: dict[str, str] = {}

    def add(self, grammar: Grammar) -> None:
        """Take in a grammar, and those in its folder."""
        self._folders.append(os.path.dirname(os.path.abspath(grammar.file)))
        self._loaded[grammar.program] = grammar

    @property
    def _files(self) -> dict[str, str]:
        if not self._found:
            self._found = _bundled_files().copy()
            for folder in self._folders:
                self._found |= grammar_files(folder)
        return self._found

    def names(self) -> list[str]:
        return sorted({*self._files, *self._loaded})

    def file(self, program: str) -> str:
        """The file for one of `names`, which this does not load."""
        grammar = self._loaded.get(program)
        return self._files[program] if grammar is None else grammar.file

    def grammar(self, program: str) -> Grammar | None:
        if program not in self._loaded:
            file = self._files.get(program)
            if file is None:
                return self._unnumbered(program)
            self._loaded[program] = self._load(program, file)
        return self._loaded[program]

    def _unnumbered(self, program: str) -> Grammar | None:
        """The grammar of `python` for `python3.12`."""
        numbered = _NUMBERED.fullmatch(program)
        grammar = self.grammar(numbered[1]) if numbered else None
        return grammar if grammar and grammar.reader([]).tables.schema.versions else None

    def _load(self, program: str, file: str) -> Grammar | None:
        if file == _bundled_files().get(program):
            return Grammar(file, None, self)
        try:
            schema = _read_schema(file)
        except GrammarError:
            return None
        return Grammar(file, schema, self) if schema.program == program else None

    def reader(self, program: str, args: list[str]) -> Reader | None:
        grammar = self.grammar(program)
        return None if grammar is None else grammar.reader(args)

    def read(self, argv: list[str], depth: int) -> Action | Unmodeled | None:
        """None if the program has no grammar."""
        args = argv[1:]
        reader = self.reader(argv[0], args)
        return None if reader is None else reader.read(args, depth, self.read)


def as_list(words: Sequence[str]) -> list[str]:
    if isinstance(words, str):
        raise TypeError("parse takes a list of words, not one string")
    return list(words)


def _read_schema(file: str) -> Schema:
    from toolgrammar.loading.top_level import read_schema

    return read_schema(file)


_bundled_schema = cache(_read_schema)


@cache
def _bundled_files() -> dict[str, str]:
    return grammar_files(BUNDLED)
