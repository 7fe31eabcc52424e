"""Each kind of case: what is installed, what a run is given, and what is counted after it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from argvfuzz.inputs.codec import decode_input
from bench import _cache
from bench.installed_faults.ablation import ablated_together
from bench.policies_rules import sets

METER = "e242b6e"  # Its executors replay every version's inputs, and its grammars get the faults.
REPLAY_TIMEOUT = 1.5  # An input that takes longer in a replay is a hang.

_HERE = Path(__file__).parent


class Version(NamedTuple):
    """An argvfuzz that can be run."""

    source: Path
    python: Path

    @classmethod
    def at(cls, revision: str) -> "Version":
        folder = _cache.checkout(revision)
        return cls(folder, folder / ".venv/bin/python")

    @classmethod
    def current(cls) -> "Version":
        return cls(_cache.ROOT, Path(sys.executable))

    def compiler_key(self) -> str:
        """It changes when a program must be built again."""
        harness = self.source / "harness"
        files = [*harness.rglob("*.[ch]"), *harness.rglob("wrappers.py")]
        return _cache.digest(sorted(it.read_bytes() for it in files))


class Left(NamedTuple):
    """What a run has left in its folder."""

    folder: Path
    corpus: list[str]
    findings: dict[str, dict[str, Any]]  # Each input's path, with its failure.


class Score(NamedTuple):
    reached: int
    faults: list[str]
    mended: list[str] | None = None  # None where the faults are planted.


@dataclass
class Case:
    name: str
    half: str

    kind: ClassVar[str]
    unit: ClassVar[str]  # Of `Score.reached`.

    def obstacle(self) -> str | None:
        """Why it can't run on this machine."""
        return None

    def prepare(self, version: Version) -> None:
        """Install and build, so that no run competes with that."""

    def set_up(self, version: Version, folder: Path) -> list[str]:
        """Fill an empty folder for one run, and return the words that name the target."""
        raise NotImplementedError

    def score(self, left: Left) -> Score:
        raise NotImplementedError

    def _replay(self, target: dict[str, Any], corpus: list[str], findings: list[str]) -> Any:
        """The meter's result. An input that ends the meter is left out, and it starts again."""
        job = {"target": target | {"timeout": REPLAY_TIMEOUT}, "unit": self.unit}
        job |= self._meter_settings(target)
        environment = {"PATH": os.environ["PATH"], "PYTHONHASHSEED": "0", "LANG": "C.UTF-8"}
        fatal: dict[str, list[str]] = {}
        while True:
            job["corpus"] = [it for it in corpus if it not in fatal]
            job["findings"] = [it for it in findings if it not in fatal]
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                command = [Version.at(METER).python, "-P", _HERE / "meter.py", scratch]
                done = subprocess.run(
                    command,
                    input=json.dumps(job).encode(),
                    env=environment,
                    capture_output=True,
                    start_new_session=True,
                )
            if not done.stdout:
                raise subprocess.CalledProcessError(1, command, done.stderr.decode("latin-1"))
            last = json.loads(done.stdout.splitlines()[-1])
            if isinstance(last, dict):
                last["failures"] |= {it: fatal[it] for it in findings if it in fatal}
                return last
            fatal[last] = ["signal: the process ended"]

    def _meter_settings(self, target: dict[str, Any]) -> dict[str, str]:
        return {}


@dataclass
class Published(Case):
    """A program with an old release, which is fuzzed, and a new one, which may be mended."""

    old: Any
    new: Any

    def target(self, release: Any, folder: Path) -> dict[str, Any]:
        """The meter's settings for a release."""
        raise NotImplementedError

    def score(self, left: Left) -> Score:
        old = self._replay(self.target(self.old, left.folder), left.corpus, list(left.findings))
        failing = {path: failures[0] for path, failures in old["failures"].items() if failures}
        # Where several inputs show one fault, the shortest has the least else in it.
        by_length = sorted(failing, key=os.path.getsize, reverse=True)
        faults = {failing[path]: path for path in by_length}
        if not faults:
            return Score(old["reached"], [], [])
        new = self._replay(self.target(self.new, left.folder), [], list(faults.values()))
        # Any failure counts, as code moves between releases and its exceptions change.
        mended = [name for name, path in faults.items() if not new["failures"][path]]
        return Score(old["reached"], sorted(faults), sorted(mended))


@dataclass
class PythonProgram(Published):
    script: str
    package: str

    kind = "python"
    unit = "lines"

    def prepare(self, version: Version) -> None:
        _cache.source_distribution(self.old[0])
        for pins in self.old, self.new:
            _cache.installed(pins)

    def set_up(self, version: Version, folder: Path) -> list[str]:
        shutil.copytree(_cache.source_distribution(self.old[0]), folder, dirs_exist_ok=True)
        return [self.script, f"--path={_cache.installed(self.old)[0]}"]

    def target(self, release: list[str], folder: Path) -> dict[str, Any]:
        return {"program": self.script, "path": _cache.installed(release), "folder": str(folder)}

    def _meter_settings(self, target: dict[str, Any]) -> dict[str, str]:
        return {"package": f"{target['path'][0]}/{self.package}"}


@dataclass
class CProgram(Published):
    build: str
    program: str
    sample: str

    kind = "c"
    unit = "edges"

    def obstacle(self) -> str | None:
        return _missing("apt-get", "dpkg-source", "clang", "make")

    def prepare(self, version: Version) -> None:
        self._built(self.old, version)
        for release in self.old, self.new:
            self._built(release, Version.at(METER))

    def set_up(self, version: Version, folder: Path) -> list[str]:
        shutil.copytree(self._source(self.old), folder, symlinks=True, dirs_exist_ok=True)
        return [self._built(self.old, version), f"--samples={self.sample}"]

    def target(self, release: str, folder: Path) -> dict[str, Any]:
        program = self._built(release, Version.at(METER))
        return {
            "executable": program,
            "samples": [f"{folder}/{self.sample}"],
            "folder": str(folder),
        }

    def _source(self, release: str) -> Path:
        suite = "bookworm" if release == self.old else "trixie"
        return _cache.debian_source(f"{self.name}={release}", suite)

    def _built(self, release: str, version: Version) -> str:
        def build(folder: Path) -> None:
            shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)
            command, programs = ["sh", "-c", self.build], version.python.parent
            _cache.confined(command, folder, programs=programs, CC="argvfuzz-cc")

        source, key = self._source(release), _cache.digest(self.build, version.compiler_key())
        return str(_cache.cached(f"c/{source.name}-{key}", build) / self.program)


@dataclass
class Tool(Case):
    planted: list[str]

    kind = "tools"
    unit = "fields"

    def obstacle(self) -> str | None:
        return _missing(self.name)

    def prepare(self, version: Version) -> None:
        places = [("", *it.split())[-3:] for it in self.planted]
        self._faults = ablated_together(self._whole_grammar(), places)

    def set_up(self, version: Version, folder: Path) -> list[str]:
        file = folder / f"{self.name}.grammar.yaml"
        file.write_text(self._faults[0].text)
        return [str(file), "--installed"]

    def score(self, left: Left) -> Score:
        grammar = str(self._whole_grammar())
        target = {"grammar": grammar, "installed": True, "folder": str(left.folder)}
        causes = [failure["place"].split() for failure in left.findings.values()]
        found = [
            str(fault)
            for fault in self._faults
            for effect, _, *cause in causes
            if effect == fault.effect
            if fault.action in ("", *cause) and not {fault.option, *fault.flags}.isdisjoint(cause)
        ]
        # Here a finding is a line that works, and it may be kept out of the working corpus.
        reached = self._replay(target, [*left.corpus, *left.findings], [])["reached"]
        return Score(reached, sorted(set(found)))

    def _whole_grammar(self) -> Path:
        return Version.at(METER).source / f"grammars/{self.name}.grammar.yaml"


@dataclass
class Rules(Case):
    policy: str

    kind = "rules"
    unit = "gaps"

    def set_up(self, version: Version, folder: Path) -> list[str]:
        rules = getattr(sets, self.policy)
        words = [*rules.grammars, f"--policy={sets.__name__}:{self.policy}", "--shell"]
        return [*words, f"--forbid={rules.effect}", f"--path={_cache.ROOT}"]

    def score(self, left: Left) -> Score:
        """The rules are ours and only read a string, so they need no meter."""
        passed = getattr(sets, self.policy).gaps_passed
        scripts = [it["script"] for it in left.findings.values() if it["effect"]]
        found = {gap for script in scripts for gap in passed(script or "")}
        kept = [decode_input(Path(it).read_bytes()).script for it in left.corpus]
        reached = found.union(*(passed(script) for script in kept if script))
        return Score(len(reached), sorted(found))


def _missing(*programs: str) -> str | None:
    return next((f"{it} is not installed" for it in programs if not shutil.which(it)), None)


KINDS = {kind.kind: kind for kind in (PythonProgram, CProgram, Tool, Rules)}


def all_cases() -> list[Case]:
    tables = tomllib.loads((_HERE / "cases.toml").read_text())
    return [KINDS[kind](name, **it) for kind, table in tables.items() for name, it in table.items()]
