"""A Python function as the subject of a driver. Only confined processes import its module."""

import importlib.util
import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from argvfuzz.drivers import confined
from argvfuzz.drivers.python import template
from argvfuzz.drivers.python.validator import PythonValidator
from argvfuzz.drivers.subject import Drafts, DriverLanguage
from argvfuzz.drivers.verdict import Verdict
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.quoting import shell_line
from argvfuzz.tables import load_table

_LONGEST_DOCSTRING = 6000
_LESSON = load_table("drivers/python/lesson.toml")


class PythonSubject:
    language = DriverLanguage(
        "Python",
        ".py",
        "#",
        (".py",),
        "atheris",
        "A driver imports the library inside `with atheris.instrument_imports():`, defines "
        "TestOneInput(data), and ends with atheris.Setup(sys.argv, TestOneInput) and "
        "atheris.Fuzz(). It passes the input to the function, and catches only the exceptions "
        "that mean bad input.",
        r"(?m)^def TestOneInput\(.*\n(?:[ \t].*\n|\n+(?=[ \t]))*",
        (_LESSON["request"], _LESSON["reply"]),
    )

    def __init__(self, name: str, folders: Sequence[Path], scratch: Path) -> None:
        if name.count(":") != 1 or not all(
            map(str.isidentifier, name.replace(":", ".").split("."))
        ):
            raise UserError(f'"{name}" is not of the form module:function, as in json:loads.')
        if importlib.util.find_spec("atheris") is None:
            raise UserError("A Python driver needs Atheris, which is not installed.")
        self.name, self.called = name, name.replace(":", ".").rpartition(".")[2]
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        self._path = [os.path.abspath(each) for each in (*map(str, folders), os.curdir, *inherited)]
        self._variables = {
            "PYTHONPATH": os.pathsep.join(self._path),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONUSERBASE": os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local")),
        }
        self._facts = self._reflect(scratch)

    def _reflect(self, scratch: Path) -> template.Facts:
        script = str(Path(__file__).with_name("reflection.py"))
        argv = [sys.executable, "-P", script, self.name, "facts.json"]
        _, output = confined.run(argv, scratch, self._variables)
        failed = json.dumps({"error": output[-1000:] or "importing it ended the process"})
        facts: template.Facts = json.loads(confined.read_log(scratch / "facts.json") or failed)
        if "missing" in facts:
            name, known = facts["missing"]
            raise UserError(f'{self.name}: there is no "{name}".{did_you_mean(name, known)}')
        if "error" in facts:
            hint = " Give its folder with --include." * ("ModuleNotFound" in facts["error"])
            raise UserError(f"Can't use {self.name}: {facts['error'].strip()}.{hint}")
        return facts

    def declaration(self) -> str:
        module, _, path = self.name.partition(":")
        place = f"# {module}.{path}" + ", a method" * (self._facts["constructor"] is not None)
        owner = self.declarations(path.split(".")[:-1]).values()
        lines = [f"import {module}", *self._facts["types"], *owner, place, self._facts["signature"]]
        return "\n".join(lines)

    def documentation(self) -> str:
        return str(self._facts["documentation"][:_LONGEST_DOCSTRING])

    def declarations(self, names: Iterable[str]) -> dict[str, str]:
        known = self._facts["neighbours"]
        return {name: known[name] for name in names if name in known}

    def drafts(self, documents: str) -> Drafts:
        return template.drafts(self.name, self._facts, documents)

    def commands(self, driver: Path, in_sandbox: bool = False) -> tuple[str | None, str]:
        home = Path(self._facts["file"] or os.sep)
        top = self.name.partition(":")[0].partition(".")[0]
        local = any(
            home.is_relative_to(Path(folder, top)) or home.parent == Path(folder)
            for folder in self._path
        )
        if in_sandbox:
            variables = {"PYTHONPATH": os.pathsep.join(self._path)} if local else {}
            return None, confined.line(driver, [sys.executable, str(driver)], variables)
        prefix = f"PYTHONPATH={shell_line([os.pathsep.join(self._path)])} " * local
        return None, prefix + shell_line([sys.executable, str(driver)])

    def prepare(self) -> None:
        """Reading the function has already needed all that validation does."""

    def validate(self, source: str, seconds: float) -> Verdict:
        validator = PythonValidator(
            self.name, self.called, self._facts["identity"], self._variables
        )
        return validator.validate(source, seconds)
