"""What the interpreter does after `main`: it waits for threads, and calls the exit functions."""

import sys
import threading
from collections.abc import Callable, Iterable
from functools import partial
from types import CodeType
from weakref import WeakSet

from argvfuzz.execute.python.threads import end_others, join_others
from argvfuzz.observe.sources import is_own
from argvfuzz.observe.stacks import callers


def importer() -> str | None:
    """The module whose import has led to the present call, if one has."""
    for frame in callers(sys._getframe(1)):
        name = frame.f_globals.get("__name__") if frame.f_code.co_name == "<module>" else None
        if name != "__main__" and name in sys.modules:
            return str(name)
    return None


class Exits:
    """Exit functions from an import serve every input, but may take apart what the import made."""

    def __init__(self, package: str) -> None:
        self.worn = False  # Something that the import made may have been shut down.
        self.harmful = False  # That has been seen to break a later input.
        self.every = 1  # Of so many inputs, one is followed by the import's functions.
        self.stale: WeakSet[threading.Thread] = WeakSet()  # Each ends when it next sleeps.
        self._package = package
        self._functions: list[tuple[partial[object], str | None]] = []  # With their importers.
        self._daemons: dict[CodeType, list[threading.Thread]] = {}  # The first of each function.
        self._count = 0

    @property
    def matter(self) -> bool:
        """Whether one command's exit may spoil the next, unless that has an import of its own."""
        return self.harmful or bool(self._functions)

    def register(
        self, function: Callable[..., object], /, *args: object, **named: object
    ) -> object:
        """A library's are left out: it is not imported again, and has to go on working."""
        if is_own(sys._getframe(1).f_code.co_filename, self._package):
            self._functions.append((partial(function, *args, **named), importer()))
        return function

    def unregister(self, function: object) -> None:
        self._functions = [it for it in self._functions if it[0].func != function]

    def forget(self) -> None:
        """The program is going to be imported anew."""
        self._functions = [it for it in self._functions if it[1] in sys.modules]
        self.worn = False
        while self._daemons:
            self.stale.update(self._daemons.popitem()[1])

    def drop(self) -> None:
        """Be rid of the last input's own functions."""
        if self._functions:
            self._functions = [it for it in self._functions if it[1] is not None]

    def run(self, threads: Iterable[threading.Thread], errors: list[BaseException]) -> None:
        """`threads` were there before the input."""
        join_others({*threads})
        self._count += 1
        lasting = self._count % self.every == 0
        for function, module in self._functions[::-1]:
            if module is None or lasting:
                self.worn |= module is not None
                try:
                    function()
                except (Exception, SystemExit) as error:
                    errors += [error] if isinstance(error, Exception) else []
        self._end_workers()
        self._end_daemons({*threads})

    def cut_short(self, threads: Iterable[threading.Thread]) -> None:
        """The input's threads end with it, as they would with its process."""
        if ended := end_others({*threads}.difference(self.stale)):
            self.stale.update(ended)
            self.worn = True

    def _end_daemons(self, known: set[threading.Thread]) -> None:
        """Those of the program that each call starts anew. Any other may serve the next call."""
        started: dict[CodeType, list[threading.Thread]] = {}
        for thread in {*threading.enumerate()} - known:
            code = getattr(getattr(thread, "_target", None) or thread.run, "__code__", None)
            if code is not None and is_own(code.co_filename, self._package):
                started.setdefault(code, []).append(thread)
        for code, threads in started.items():
            if code in self._daemons:
                self.stale.update([*self._daemons[code], *threads])
                self.worn = True
            self._daemons[code] = [] if code in self._daemons else threads

    def _end_workers(self) -> None:
        util = sys.modules.get("multiprocessing.util")
        if util and (util.process._children or util._finalizer_registry):
            self.worn = True
            try:
                util._exit_function()
            finally:
                util._exiting = False  # type: ignore[attr-defined]
