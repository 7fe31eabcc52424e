"""What a kind of target says about itself, and the kinds that there are."""

import functools
import importlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from argvfuzz.errors import UserError
from argvfuzz.targets.origins import Origin, python_origin
from argvfuzz.targets.settings import AGAINST, COMMON, Setting

if TYPE_CHECKING:
    from argvfuzz.execute.python.locating import Location
    from argvfuzz.observe.failure import Failure
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.syntax.grammar.goals import Goal
    from argvfuzz.targets.protocol import Target
    from argvfuzz.targets.spec import Spec
    from toolgrammar import Grammar

MODULE_MARK = "-m "  # Makes one TARGET of `-m MODULE`.


class Kind:
    """A subclass in `kinds/` with a `noun` is a kind; an instance is one target's traits.

    Every process imports every kind before its target, so a kind imports its parts in `open`.
    """

    noun: ClassVar[str]  # As in "the grammar git".
    subject: ClassVar[Setting[Any]]  # Holds the TARGET of the command line.
    # Among the kinds with one subject, giving one of these settings picks this kind.
    chosen_by: ClassVar[tuple[Setting[Any], ...]] = ()
    settings: ClassVar[tuple[Setting[Any], ...]] = ()  # Its other settings.
    named_by: ClassVar[tuple[str, ...]] = ()  # What a TARGET can be, for an error message.
    rank: ClassVar[int] = 50  # Kinds of lower rank are asked first whether a TARGET is theirs.

    foreign: ClassVar[bool] = True  # It runs code that isn't ours, and so is confined.
    compiled: ClassVar[bool] = False  # The code under test is part of the native build.
    has_full_checks: bool = False  # `failures` checks more than `sample` does.
    has_readings: ClassVar[bool] = False  # A promoted case gets the grammar's reading.
    learns_words: ClassVar[bool] = False  # Its vocabulary grows as inputs run.
    # In real use each input has a process to itself, so a failure that needs earlier ones is none.
    runs_once: ClassVar[bool] = False
    # It stops its own processes at the limits of time and memory, and tells where they were.
    keeps_limits: ClassVar[bool] = False
    debugger: ClassVar[str] = "pdb"
    only_confined: ClassVar[bool] = False  # A real program would act on random words.
    preloads: ClassVar[bool] = False  # Its workers can be forked after `preload`.
    names_program: ClassVar[bool] = False  # Its argvs begin with a program, and `program` is empty.
    libfuzzer_flags: Mapping[str, str] = {}

    def __init__(self, spec: "Spec") -> None:
        self.spec = spec

    @classmethod
    def recognize(cls, word: str, options: "Spec") -> str | None:
        """The value of `subject` for a TARGET of this kind; None for any other word."""
        raise NotImplementedError

    @classmethod
    def known_names(cls, options: "Spec") -> Iterable[str]:
        """TARGETs to suggest for a word that no kind recognizes."""
        return ()

    def preload(self, instruments: "Instruments") -> None:
        """Import what `open` needs for every subject. Nothing is confined yet."""

    @classmethod
    def gather(cls, specs: Sequence["Spec"], options: "Spec") -> Sequence["Spec"]:
        """The targets of a run, from those of its TARGETs. There may have been none."""
        return specs

    def open(self, instruments: "Instruments", scratch: str) -> "Target":
        """Wire the target up in this process, which is already confined if it has to be."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """The target as the user knows it."""
        return str(self.spec[self.subject])

    @property
    def slug_parts(self) -> list[str]:
        """What its folder in `crashes/` and its corpus file are named for."""
        return [self.name]

    @property
    def origins(self) -> list[Origin]:
        """The files that set it apart from other targets with the same `slug_parts`."""
        code = self.python_code
        return python_origin(code, self.spec.path, self.spec.folder) if code else []

    @property
    def description(self) -> str:
        return f"the {self.noun} {self.name}"

    @property
    def feedback(self) -> str:
        """What guides its fuzzing, where that is not the coverage of one of our builds."""
        return ""

    @property
    def has_edges(self) -> bool:
        """Whether what the engine counts are edges of code, and not ways to behave."""
        return True

    @property
    def program(self) -> str:
        """The first word of its command lines."""
        return self.name

    @property
    def python_code(self) -> str | None:
        """The `module:attribute` or console script whose line coverage a report shows."""
        return None

    @property
    def executable(self) -> str | None:
        """Its file, if it is a program that is not Python."""
        return None

    @property
    def tool(self) -> str | None:
        """The name of the installed program that runs its lines, if one does."""
        return None

    @property
    def starts_programs(self) -> bool:
        """Whether it may do so even where the sandbox has no listener."""
        return False

    @property
    def notes_reads(self) -> bool:
        """Whether only the sandbox can tell which files it reads."""
        return False

    @property
    def code(self) -> Iterable[str]:
        """Where its code is, beside the import path and the paths in its settings."""
        return ()

    @property
    def case_files(self) -> Iterable[str]:
        """The corpus files that it starts from, which may lie outside the project."""
        return ()

    @property
    def input_seconds(self) -> float:
        """After this long, all the checks on one input count as a hang."""
        return self.spec.timeout

    def summary(self, remarks: Iterable[str]) -> Iterable[str]:
        """What a run's summary says, given what its workers have remarked."""
        if AGAINST not in self.spec:
            return remarks
        from argvfuzz.oracles.against.remarks import summary

        return summary(remarks, self.spec.folder)

    def counts_goal(self, goal: "Goal") -> bool:
        """Whether a goal of its grammar's coverage matters to it."""
        return True

    def command(self, failure: "Failure | None", anywhere: bool = False) -> list[str] | None:
        """The words that start the target in a shell, if it is a program that can be started so.

        They hold for the folder of the run, or else for `anywhere` on this machine.
        """
        return None

    def recorded(self) -> "Location | str":
        """What `record` watches for: where a Python program starts, or an executable's path."""
        raise UserError(f"Only a program's calls can be recorded, and this is {self.description}.")

    def grammar(self) -> "Grammar | None":
        """The grammar of its lines, if it has one."""
        return None

    def essence(self) -> "Spec":
        """What is tested, without the settings of how. Equal ones share a corpus file."""
        how = (setting for setting in all_settings().values() if not setting.says_what)
        return self.spec.replace(**{setting.name: setting.default for setting in how})

    def with_project_settings(self) -> "Spec":
        """The spec with what the project's own files say of the target today."""
        from argvfuzz.targets.project import with_project_settings

        return with_project_settings(self.spec) if self.foreign else self.spec

    def corpus_places(self) -> Iterable[Path]:
        """Folders, beside the project's `corpus/`, that may hold a corpus file of its name."""
        return ()

    def companions(self, path: str) -> Iterable[str]:
        """The files that must stay beside one of its paths when that is copied."""
        return ()


@functools.cache
def all_kinds() -> list[type[Kind]]:
    found = []
    for file in sorted(os.listdir(os.path.join(os.path.dirname(__file__), "kinds"))):
        if file.endswith(".py") and file[0].isalpha():
            module = importlib.import_module(f"{__package__}.kinds.{file[:-3]}")
            classes = [it for it in vars(module).values() if isinstance(it, type)]
            found += [it for it in classes if issubclass(it, Kind) and "noun" in vars(it)]
    return sorted(dict.fromkeys(found), key=lambda kind: kind.rank)


@functools.cache
def all_settings() -> dict[str, Setting[Any]]:
    own = [it for kind in all_kinds() for it in (kind.subject, *kind.chosen_by, *kind.settings)]
    return {setting.name: setting for setting in (*own, *COMMON)}
