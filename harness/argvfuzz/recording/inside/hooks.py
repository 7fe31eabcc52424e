"""Sees each way in which a test starts a Python program, and the files that the call opens."""

from __future__ import annotations

import contextlib
import functools
import marshal
import os
import sys
from collections.abc import Iterator, Sequence
from posix import getcwd
from types import FunctionType, ModuleType
from typing import Any

from .journal import Journal
from .streams import noting_stdin
from .wrapping import AfterImport, wrapped

SETTINGS = "settings"  # A file beside `sitecustomize`.

_MAIN = "__main__"
_LIBRARIES = ("argparse", "click.core", "typer.core", "runpy", "subprocess")
_ANY_PROGRAM = ("prog", "program", "progname", "argv0")  # What tests give as a program's name.
_STARTS_PYTHON = ("python", "pypy", "pytest", "coverage")
_READ_CODE = ("importlib", "zipimport", "_frozen_importlib", "_pytest.assertion")
_ENV_AT = 6  # Among the arguments of Popen._execute_child, after self.


def install(folder: str) -> None:
    with open(os.path.join(folder, SETTINGS), "rb") as file:
        Hooks(marshal.load(file), folder).install()


class Hooks:
    """Calls within a call are part of it. No error of a hook may reach the tests."""

    def __init__(self, settings: dict[str, Any], folder: str) -> None:
        self._settings = settings
        self._folder = folder
        self._functions: dict[str, list[str]] = settings["functions"]  # By module.
        self._journal: Journal | None = None
        self._audits = False
        self._wrappers: set[object] = set()
        self._whole_process = contextlib.ExitStack()

    def install(self) -> None:
        wanted = {*_LIBRARIES, *self._functions}
        sys.meta_path.insert(
            0, AfterImport(lambda it: it in wanted or self._is_script(it), self._patch)
        )
        for name in wanted & sys.modules.keys():
            self._patch(sys.modules[name])
        argv = getattr(sys, "argv", None) or [""]
        if self._is_main_file(argv[0]):
            self._whole_process.enter_context(self._call(argv[1:]))

    def _is_script(self, module: str) -> bool:
        """Tests may import a script as part of a package."""
        return bool(module.rpartition(".")[2] == self._settings["script_module"])

    def _is_main_file(self, path: str) -> bool:
        """Whether running the file starts the program. Its installed script may lie anywhere."""
        folder, name = os.path.split(path)
        if name == self._settings["name"] and os.path.basename(folder) == "bin":
            return True
        return os.path.realpath(path) in self._settings["main_files"]

    @contextlib.contextmanager
    def _call(self, words: Sequence[object] | None) -> Iterator[None]:
        """Without words, it is no call of the program."""
        journal = None
        if self._journal is None and words is not None:
            with contextlib.suppress(Exception):
                journal = Journal(self._settings, [*map(_text, words)], getcwd(), dict(os.environ))
        if journal is None:
            yield
            return
        if not self._audits:
            self._audits = True
            sys.addaudithook(self._audit)
        try:
            with noting_stdin(journal):
                self._journal = journal
                yield
        finally:
            self._journal = None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        journal = self._journal
        if journal is None or event not in ("open", "os.rename", "sqlite3.connect"):
            return
        with contextlib.suppress(Exception):  # Python itself opens a script with no caller.
            caller = sys._getframe(1).f_globals["__name__"]
            if caller.startswith(__name__.rpartition(".")[0]):
                return
            path = os.path.join(getcwd(), os.fsdecode(arguments[0]))
            if caller.startswith(_READ_CODE):
                journal.loads(path)
            elif event == "open":
                journal.opens(path, arguments[2])
            else:
                journal.reads(path)
            if event == "os.rename":
                journal.replaces(os.path.join(getcwd(), os.fsdecode(arguments[1])))

    def _patch(self, module: Any) -> None:
        name = module.__name__
        with contextlib.suppress(Exception):
            if name == "argparse":
                self._wrap(module.ArgumentParser, "parse_known_args", self._parsing)
            elif name == "runpy":
                self._wrap(module, "_run_code", self._running_code)
            elif name == "subprocess":
                self._keep_path_in(module.Popen)
            elif name in _LIBRARIES:
                for kind in list(vars(module).values()):
                    if isinstance(kind, type) and "main" in vars(kind):
                        self._wrap(kind, "main", self._invoking)
            else:
                self._wrap_functions(module)

    def _wrap(self, owner: object, name: str, around: Any) -> None:
        function = getattr(owner, name, None)
        if type(function) is FunctionType and function not in self._wrappers:
            setattr(owner, name, wrapper := wrapped(function, around))
            self._wrappers.add(wrapper)
            home = sys.modules.get(function.__module__)  # It may only be imported into `owner`.
            if getattr(home, wrapper.__name__, None) is function:
                setattr(home, wrapper.__name__, wrapper)

    def _wrap_functions(self, module: ModuleType) -> None:
        script = self._settings["script_module"]
        is_script = os.path.realpath(module.__file__ or "") == self._settings["script"]
        if module.__name__ == script and not is_script:
            return
        for path in self._functions.get(script if is_script and script else module.__name__, ()):
            owner, _, name = path.rpartition(".")
            calling = functools.partial(self._calling, name in self._settings["take_name"])
            self._wrap(getattr(module, owner, None) if owner else module, name, calling)

    def _calling(self, takes_name: bool, /, *args: object, **keywords: object) -> Any:
        """The function gets a list of words, or the words one by one, or reads sys.argv."""
        given = [*args, *keywords.values()]
        lists = [it for it in given if isinstance(it, (list, tuple))]
        if lists:
            named = list(lists[0]) == sys.argv or (lists[0] and self._is_name(lists[0][0]))
            return self._call(lists[0][1:] if named or takes_name else lists[0])
        if args and all(isinstance(it, (str, os.PathLike)) for it in args):
            return self._call(args)
        parsed = any(type(it).__name__ == "Namespace" for it in given)
        return self._call(None if parsed else sys.argv[1:])

    def _is_name(self, word: object) -> bool:
        name = self._settings["name"]
        names = {name, f"{name}.py", name.replace("_", "-"), *_ANY_PROGRAM}
        return isinstance(word, str) and os.path.basename(word) in names

    def _parsing(self, parser: Any, args: Any = None, namespace: Any = None) -> Any:
        """The first parser shows whether a list of words began with the program's name."""
        journal = self._journal
        if journal and not journal.is_parsed and isinstance(args, (list, tuple)):
            journal.is_parsed, words = True, [str(it) for it in args]
            if journal.words[1:] == words and not self._is_command(parser, journal.words[0]):
                journal.correct(words)
        return contextlib.nullcontext()

    def _is_command(self, parser: Any, word: str) -> bool:
        """A program may choose a parser by its first word. It then names the parser after it."""
        return word in parser.prog.split()[1:]

    def _running_code(self, code: Any, *args: Any, **keywords: Any) -> Any:
        """As `python -m` and runpy do."""
        name, spec = [*args, None, None, None, None][2:4]
        is_program = spec and spec.name in self._settings["main_modules"]
        runs = name == _MAIN and (is_program or self._is_main_file(code.co_filename))
        return self._call(sys.argv[1:] if runs else None)

    def _invoking(self, command: Any, args: Any = None, *rest: Any, **keywords: Any) -> Any:
        """A command of click or Typer. Their test runners have set stdin and variables by now."""
        words = None
        with contextlib.suppress(Exception):
            if self._journal is None and (path := self._path_to(command)) is not None:
                words = [*path, *(sys.argv[1:] if args is None else iter(args[:]))]
        return self._call(words)

    def _path_to(self, command: Any) -> list[str] | None:
        """The words that lead to a command, which may be an inner one; or none, if not ours."""
        entries = [
            getattr(sys.modules.get(module), name, None)
            for module, names in self._functions.items()
            for name in names
        ]
        roots = [root for root in map(_command_of, entries) if root is not None]
        wanted = _callbacks(command)
        for root in roots:
            for path, inner in _commands(root):
                if inner is command or (wanted and _callbacks(inner) == wanted):
                    return path
        # The entry point is a function that calls the command, or a group that loads it late.
        modules = {it.__module__.partition(".")[0] for it in wanted}
        return [] if not roots and self._settings["package"] in modules else None

    def _keep_path_in(self, popen: Any) -> None:
        """A test may start the program with variables of its own alone."""
        execute = popen._execute_child

        def execute_child(process: Any, *args: Any) -> Any:
            __tracebackhide__ = True
            env = os.environ if args[_ENV_AT] is None else args[_ENV_AT]
            with contextlib.suppress(Exception):
                path = env.get("PYTHONPATH", "")
                line = str(args[0] if isinstance(args[0], (str, os.PathLike)) else args[0][0])
                may_be_ours = any(it in line for it in (self._settings["name"], *_STARTS_PYTHON))
                if may_be_ours and self._folder not in path:
                    env = {**env, "PYTHONPATH": os.pathsep.join(filter(None, (self._folder, path)))}
                    args = (*args[:_ENV_AT], env, *args[_ENV_AT + 1 :])
            try:
                return execute(process, *args)
            except BaseException as error:
                error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                raise

        popen._execute_child = execute_child


def _text(word: Any) -> str:
    """A plain str, also for a member of an enum."""
    return "".join(os.fsdecode(word) if isinstance(word, (str, bytes, os.PathLike)) else str(word))


def _command_of(entry: Any) -> Any:
    if hasattr(entry, "registered_commands"):  # Typer builds its commands anew for each call.
        return sys.modules["typer.main"].get_command(entry)
    return entry if hasattr(entry, "make_context") else None


def _commands(command: Any) -> Iterator[tuple[list[str], Any]]:
    yield [], command
    for name, inner in getattr(command, "commands", {}).items():
        yield from (([name, *path], it) for path, it in _commands(inner))


def _callbacks(command: Any) -> set[Any]:
    callbacks = (it.callback for _, it in _commands(command) if it.callback)
    return {getattr(it, "__wrapped__", it) for it in callbacks}
