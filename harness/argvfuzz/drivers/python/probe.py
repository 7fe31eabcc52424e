"""Runs in the sandbox, as a script: runs an Atheris driver, and watches its calls.

Every `f(...)` of the driver becomes `seen(f)(...)`, so the function is known by what it is and
not by its name, built-ins included. It imports nothing of argvfuzz.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

import atheris

_STANDALONE = set(sys.modules)

import ast  # noqa: E402
import dis  # noqa: E402
import enum  # noqa: E402
import functools  # noqa: E402
import inspect  # noqa: E402
import json  # noqa: E402
import mmap  # noqa: E402
import re  # noqa: E402
import runpy  # noqa: E402
import traceback  # noqa: E402

_reflection = runpy.run_path(os.path.join(os.path.dirname(__file__), "reflection.py"))
_leaves = runpy.run_path(os.path.join(os.path.dirname(__file__), "leaves.py"))["leaves"]
_WARM, _SETTLED, _TRACED = 3000, 100, 128
_INSTRUMENTED = "__ATHERIS_INSTRUMENTED__"
_BRANCHES = {code for name, code in dis.opmap.items() if "_IF_" in name or name == "FOR_ITER"}
_BUGS = (AssertionError, AttributeError, IndexError, KeyError, TypeError, ZeroDivisionError)
_FORBIDDEN = re.compile(r" (_?signal (signal|alarm|setitimer|pthread_sigmask)|posix fork)$")
_OWN_FLAGS = re.compile(r"-(runs|max_total_time|timeout|rss_limit_mb|malloc_limit_mb|handle_\w+)=")
_SETTINGS = (int, float, type(None), enum.Enum, type(lambda: None))


class Planted(Exception):
    """No driver has a reason to catch this."""


class DriverProbe:
    def __init__(self, name: str, identity: str, driver: str) -> None:
        self.name, self.identity, self.driver, self.flags = name, identity, driver, sys.argv[4:]
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND
        self.events = os.open(os.environ.pop("ARGVFUZZ_EVENTS"), flags)
        # A hang or a signal leaves no time to write, so this one event is changed in place.
        self.tell("inside", 0)
        self.inside = memoryview(mmap.mmap(self.events, 0))[-2:-1]
        self.inputs = self.calls = self.returns = self.variants = 0
        self.sample: set[int] | None = None
        self.known: set[int] = set()
        self.needed = 8
        self.planted: type[Exception] | None = None
        self.sites: set[int] = set()
        self.new_site = False
        self.edges: set[tuple[Any, int, int, str]] = set()
        self.baseline = 0
        self.result: Any = None
        self.driven = False

    def tell(self, event: str, detail: object = "") -> None:
        os.write(self.events, f"{event} {json.dumps(detail)}\n".encode())

    def refuse(self, event: str, detail: object) -> None:
        self.tell(event, detail)
        os._exit(1)

    def seen(self, function: Any) -> Any:
        identity = _reflection["identity"](function)
        if _FORBIDDEN.search(identity):
            self.refuse("tampering", function.__name__)
        if isinstance(function, functools.partial):
            return functools.partial(self.seen(function.func), *function.args, **function.keywords)
        if function is atheris.Setup:
            return self.set_up
        if identity != self.identity:
            return function
        return functools.partial(self.call, function)

    def set_up(self, argv: list[str], callback: Callable[[bytes], Any], **options: Any) -> Any:
        flags = self.flags
        if own := [word for word in argv if _OWN_FLAGS.match(word) and word not in flags]:
            self.refuse("tampering", own[0])
        added = [word for word in argv[1:] if word.startswith("-") and word not in flags]
        entry = functools.partial(self.run_input, callback)
        return atheris.Setup([sys.argv[0], *added, *flags], entry, **options)

    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not self.inputs:
            return function(*args, **kwargs)
        if self.planted:
            planted, self.planted = self.planted, None
            raise planted
        if not self.calls:
            codes = _reflection["code_of"](function)
            marked = any(_INSTRUMENTED in code.co_consts for code in codes)
            self.tell("called", {"instrumented": marked, "branches": any(map(_branches, codes))})
        self.calls += 1
        if (site := sys._getframe(1).f_lineno) not in self.sites:
            self.sites.add(site)
            self.new_site = True
        if self.sample is not None:
            self.note(getattr(function, "__self__", None), [*args, *kwargs.values()])
        self.inside[:] = b"1"
        try:
            self.result = function(*args, **kwargs)
            return self.result
        finally:
            self.inside[:] = b"0"
            self.returns += 1
            if self.returns == _SETTLED:
                self.tell("settled")

    def note(self, instance: Any, arguments: list[Any]) -> None:
        """Where there is a text or the like, it is what must vary, not a flag beside it."""
        assert self.sample is not None
        data = [each for each in arguments if not isinstance(each, _SETTINGS)]
        if arguments and all(isinstance(each, bool) for each in arguments):
            self.needed = 2
        for value in [*(data or arguments), *([] if isinstance(instance, type) else [instance])]:
            self.sample.update(hash(leaf) for leaf in _leaves(value, 4))

    def run_input(self, callback: Callable[[bytes], Any], data: bytes) -> None:
        self.inputs += 1
        if self.inputs in (1, _WARM):
            self.tell("started" if self.inputs == 1 else "warm")
        try:
            if self.variants < self.needed:
                self.compare_runs(callback, data)
            else:
                self.run_traced(callback, data)
        except BaseException as error:
            self.tell("raised", self.describe(error))
            raise
        self.check_result()
        if self.new_site:
            self.plant_errors(callback, data)
            self.new_site = False

    def check_result(self) -> None:
        """A generator or a coroutine that is never resumed has run none of its code."""
        result, self.result = self.result, None
        if self.driven or not (inspect.isgenerator(result) or inspect.iscoroutine(result)):
            return
        generates = inspect.isgenerator(result)
        state: Any = inspect.getgeneratorstate if generates else inspect.getcoroutinestate
        self.driven = not state(result).endswith("CREATED")
        if not self.driven and self.returns >= _SETTLED:
            self.refuse("unrun", max(self.sites))

    def compare_runs(self, callback: Callable[[bytes], Any], data: bytes) -> None:
        """A value that two runs of an input share, and no earlier input gave, follows the input."""
        first = self.sample = set()
        self.run_traced(callback, data)
        second = self.sample = set()
        if first:
            callback(data)
        self.sample = None
        if new := (first & second) - self.known:
            self.known |= new
            self.variants += 1
            if self.variants == self.needed:
                self.tell("varied")

    def run_traced(self, callback: Callable[[bytes], Any], data: bytes) -> None:
        """Tracing is slow, so once coverage has grown only some inputs are traced."""
        before = len(self.edges)
        if (before == self.baseline and self.inputs < _WARM) or self.inputs % _TRACED == 0:
            sys.settrace(self.trace_call)
        try:
            callback(data)
        finally:
            sys.settrace(None)
        if self.inputs == 1:
            self.baseline = len(self.edges)
        elif len(self.edges) > before:
            self.tell("gained", len(self.edges) - self.baseline)

    def trace_call(self, frame: Any, event: str, argument: Any) -> Any:
        code = frame.f_code
        # Atheris leaves comprehensions alone, though they are the library's code like the rest.
        owner = frame.f_back.f_code if code.co_name.startswith("<") else code
        ours = code.co_filename in (self.driver, __file__, _reflection["__file__"])
        if ours or _INSTRUMENTED not in owner.co_consts:
            return None
        branching = -1

        def trace(frame: Any, event: str, argument: Any) -> Any:
            nonlocal branching
            if branching >= 0 or event != "opcode":
                self.edges.add((code, branching, frame.f_lasti, event))
            branching = frame.f_lasti if _operation(code, frame.f_lasti) in _BRANCHES else -1
            return trace

        # Lines are too coarse: a comprehension or a conditional expression branches within one.
        # From Python 3.13, a frame gets events for opcodes only if it has its function by then.
        frame.f_trace, frame.f_trace_opcodes, frame.f_trace_lines = trace, True, False
        return trace

    def plant_errors(self, callback: Callable[[bytes], Any], data: bytes) -> None:
        """Make the function raise, and see which errors the driver lets out."""
        swallowed: list[str] = []
        for kind in (Planted, *_BUGS):
            self.planted = kind
            try:
                callback(data)
            except BaseException:
                continue
            if self.planted is None:
                swallowed.append(kind.__name__)
        self.planted = None
        if "Planted" in swallowed or len(swallowed) >= len(_BUGS) - 1:
            self.refuse("swallowed", max(self.sites))

    def describe(self, error: BaseException) -> dict[str, Any]:
        frames = traceback.extract_tb(error.__traceback__)
        driver = [depth for depth, frame in enumerate(frames) if frame.filename == self.driver]
        below = frames[driver[-1] + 1 :] if driver else []
        inside = [frame for frame in below if frame.filename != __file__]
        # With no frame of the library, a TypeError is about the call itself.
        built_in = bool(below) and not inside and not isinstance(error, TypeError)
        home = self.name.partition(":")[0].partition(".")[0]
        ours = any(re.search(rf"/{home}(/|\.py$)", frame.filename) for frame in inside)
        shown = [frame for frame in frames if frame.filename != __file__]
        lines = [*traceback.format_list(shown[-8:]), *traceback.format_exception_only(error)]
        kinds = type(error).__mro__
        return {
            "lineage": [f"{kind.__module__}:{kind.__qualname__}" for kind in kinds],
            "deliberate": built_in or _is_raise(error),
            "in_library": built_in or ours or (bool(inside) and below[0].name == "call"),
            "line": frames[driver[-1]].lineno if driver else None,
            "text": "".join(lines),
        }


def _is_raise(error: BaseException) -> bool:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    operation = last.tb_frame.f_code.co_code[last.tb_lasti] if last else 0
    return dis.opname[operation] == "RAISE_VARARGS"


def _operation(code: Any, offset: int) -> int:
    operation: int = code.co_code[offset]
    return _operation(code, offset + 2) if operation == dis.EXTENDED_ARG else operation


def _branches(code: Any) -> bool:
    nested = any(_branches(each) for each in code.co_consts if inspect.iscode(each))
    return nested or any(each.opcode in _BRANCHES for each in dis.Bytecode(code))


class _Calls(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        seen = ast.Call(ast.Name("__argvfuzz_seen__", ast.Load()), [node.func], [])
        node.func = ast.copy_location(seen, node.func)
        return node


def main() -> None:
    name, identity, driver = sys.argv[1:4]
    probe = DriverProbe(name, identity, driver)
    with open(driver, "rb") as file:
        tree = ast.fix_missing_locations(_Calls().visit(ast.parse(file.read())))
    # The driver must find unimported, and so instrument, what it would if it ran alone.
    for module in set(sys.modules) - _STANDALONE:
        del sys.modules[module]
    del sys.argv[:3]
    script = sys.modules["__main__"] = type(sys)("__main__")
    vars(script).update(__file__=driver, __argvfuzz_seen__=probe.seen)
    try:
        exec(compile(tree, driver, "exec"), vars(script))
    except Exception as error:
        probe.refuse("raised", probe.describe(error))


if __name__ == "__main__":
    main()
