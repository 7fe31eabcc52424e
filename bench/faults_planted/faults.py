"""The fault sets, and how one fault is planted."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

import toolgrammar
from bench.faults_planted.large import write_git_in_format_1

HERE = Path(__file__).parent
PARSER = "planted:make"


@dataclass(frozen=True)
class Fault:
    name: str
    old: str
    new: str
    witness: list[str]
    after: list[str] | None = None  # A line that has to be parsed before the witness.
    grammar: str = "depot"
    module: str | None = None  # Of toolgrammar. Without one, the fault is in the sound parser.

    def patched(self, source: str) -> str:
        if source.count(self.old) != 1:
            raise ValueError(f"{self.name}: {self.old!r} occurs {source.count(self.old)} times")
        return source.replace(self.old, self.new)


def load(name: str) -> list[Fault]:
    entries = yaml.safe_load((HERE / f"{name}.yaml").read_text())
    return [
        Fault(name, **entry | {"witness": [w for it in entry["witness"] for w in _words(it)]})
        for name, entry in entries.items()
    ]


def _words(item: str | dict[str, Any]) -> list[str]:
    if isinstance(item, str):
        return [item]
    return [item["repeat"] * item["times"]] if "repeat" in item else [item["words"]] * item["times"]


def grammar_in(folder: Path, name: str) -> str:
    """The word that names a grammar to `run`. No corpus lies beside a file in `folder`."""
    path = folder / f"{name}.grammar.yaml"
    if name == "depot":
        shutil.copy(HERE / path.name, path)
    elif name == "git":
        write_git_in_format_1(path)
    else:
        return name
    return str(path)


def plant(folder: Path, faults: Sequence[Fault]) -> None:
    """Write the sound parser as `planted.py`, or a copy of toolgrammar, with the faults in it."""
    shutil.copy(HERE / "sound.py", folder / "planted.py")
    if any(fault.module for fault in faults):
        _copy_toolgrammar(folder / "toolgrammar")
    for fault in faults:
        path = folder / (f"toolgrammar/{fault.module}.py" if fault.module else "planted.py")
        path.write_text(fault.patched(path.read_text()))


def _copy_toolgrammar(copy: Path) -> None:
    shutil.copytree(Path(toolgrammar.__file__).parent, copy)
    shutil.copytree(HERE.parent.parent / "grammars", copy / "grammars", dirs_exist_ok=True)
