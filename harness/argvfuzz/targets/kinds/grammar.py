"""The bundled parser, reading one grammar."""

import functools
import importlib
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from argvfuzz import compiled
from argvfuzz.observe.instruments import Instruments
from argvfuzz.syntax.grammar.case_files import corpora_beside
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.kinds.program import ProgramKind
from argvfuzz.targets.origins import Origin, grammar_places
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import Setting
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from toolgrammar import Grammar

_SUFFIX = re.compile(r"(\.grammar)?\.(yaml|yml|toml)\Z")
_PARTS = (
    "argvfuzz.targets.fused",
    "toolgrammar.loading.top_level",
    "toolgrammar.loading.yaml_nodes",
)

# A bundled name or a file.
GRAMMAR = Setting("grammar", "", is_path=lambda value: bool(_SUFFIX.search(value)))


class OfGrammar(Kind):
    """What the kinds share whose TARGET is a grammar."""

    subject = GRAMMAR
    named_by = ("a bundled grammar", "a .yaml, .yml or .toml file")
    rank = 20
    has_full_checks = True

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        if (name := word.removesuffix(".grammar")) in cls.known_names(options):
            return name
        return os.path.abspath(word) if GRAMMAR.is_path(word) else None

    @classmethod
    def known_names(cls, options: Spec) -> Iterable[str]:
        from toolgrammar.library import bundled_names

        return bundled_names()

    @property
    def name(self) -> str:
        return _SUFFIX.sub("", os.path.basename(self.spec[GRAMMAR]))

    @property
    def origins(self) -> list[Origin]:
        return [grammar_origin(self.spec[GRAMMAR], self.spec.folder), *super().origins]

    @property
    def case_files(self) -> Iterable[str]:
        return case_files_of(self.spec[GRAMMAR])

    @property
    def program(self) -> str:
        return self.grammar().program

    def grammar(self) -> "Grammar":
        return self._grammar

    @functools.cached_property
    def _grammar(self) -> "Grammar":
        import toolgrammar

        return toolgrammar.load(self.spec[GRAMMAR])

    def essence(self) -> Spec:
        from toolgrammar.library import locate

        return super().essence().replace(grammar=os.path.realpath(locate(self.spec[GRAMMAR])))

    def companions(self, path: str) -> Iterable[str]:
        from toolgrammar.library import grammars_in

        inner = grammars_in(Path(path).parent).values() if path == self.spec[GRAMMAR] else ()
        return map(str, inner)


def grammar_origin(grammar: str, folder: str) -> Origin:
    from toolgrammar.library import bundled_grammars

    name = _SUFFIX.sub("", os.path.basename(grammar))
    bundled = [str(it) for it in [bundled_grammars().get(name)] if it]
    path = bundled[0] if bundled and name == grammar else grammar
    return Origin(path, [*bundled, *grammar_places(name, folder)])


def case_files_of(grammar: str) -> list[str]:
    files = corpora_beside(Path(grammar)) if GRAMMAR.is_path(grammar) else ()
    return [str(it) for it in files if it.is_file()]


class GrammarKind(OfGrammar):
    noun = "grammar"
    rank = 10
    foreign = False
    compiled = True
    has_readings = True
    preloads = True
    # With inputs this cheap, tracking rare and unique features costs too much.
    libfuzzer_flags = {"entropic": "0", "reduce_inputs": "0"}  # noqa: RUF012

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        # A release that bundles one more grammar must not take a name from the user's program.
        taken = word in cls.known_names(options) and ProgramKind.is_installed(word, options)
        return None if taken else super().recognize(word, options)

    def preload(self, instruments: Instruments) -> None:
        if not compiled.active() and _PARTS[0] not in sys.modules:
            instruments.trace_imports(lambda module, path: module in compiled.READING_MODULES)
        for module in _PARTS:
            importlib.import_module(module)

    def open(self, instruments: Instruments, scratch: str) -> Target:
        self.preload(instruments)
        from argvfuzz.targets.fused import FusedTarget

        return FusedTarget(self.grammar(), [self.spec.corpus], instruments)

    def essence(self) -> Spec:
        """`--path` may hold another toolgrammar, which is then what is tested."""
        return super().essence().replace(path=self.spec.path)

    def corpus_places(self) -> Iterable[Path]:
        if not GRAMMAR.is_path(self.spec[GRAMMAR]):
            return ()
        folder = Path(self.spec[GRAMMAR]).parent
        return folder, folder.parent / "corpus"
