"""The interpreter's settings, which programs change as if nothing came after them."""

import _csv
import gc
import locale
import logging
import multiprocessing.context
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from typing import Any


def _loop_policy() -> object:
    """It holds the event loop, which a program may close. Few programs import asyncio."""
    return getattr(sys.modules.get("asyncio.events"), "_event_loop_policy", None)


def _set_loop_policy(policy: object) -> None:
    if policy is not _loop_policy():
        vars(sys.modules["asyncio.events"])["_event_loop_policy"] = policy


_ATTRIBUTES = [
    *((sys, name) for name in ("argv", "path", "excepthook", "displayhook", "unraisablehook")),
    *((sys, name) for name in ("stdin", "stdout", "stderr", "__stdin__", "__stdout__")),
    (sys, "__stderr__"),
    (tempfile, "tempdir"),
    (threading, "excepthook"),
    (warnings, "showwarning"),
    (warnings, "formatwarning"),
    (logging, "raiseExceptions"),
    (multiprocessing.context._default_context, "_actual_context"),
]
_SETTINGS: list[tuple[Callable[[], Any], Callable[[Any], object]]] = [
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (sys.get_int_max_str_digits, sys.set_int_max_str_digits),
    (_csv.field_size_limit, _csv.field_size_limit),
    (_loop_policy, _set_loop_policy),
]
_NEW_LOGGER: tuple[int, bool, bool, list[logging.Handler], list[object]]
_NEW_LOGGER = (logging.NOTSET, True, False, [], [])


class InterpreterState:
    """The settings at the time it is made."""

    def __init__(self) -> None:
        self._attributes = [getattr(owner, name) for owner, name in _ATTRIBUTES]
        self._path = sys.path.copy()
        self._environment = dict(os.environ)
        self._raw_environment = raw_environment().copy()
        self._filters = list(warnings.filters)
        self._locale = locale.setlocale(locale.LC_ALL)
        self._settings = [get() for get, _ in _SETTINGS]
        self._collecting = gc.isenabled()
        self._umask = os.umask(0o022)
        os.umask(self._umask)
        self._disabled_level = logging.root.manager.disable
        self._loggers = {
            logger: (
                logger.level,
                logger.propagate,
                logger.disabled,
                logger.handlers.copy(),
                list(logger.filters),
            )
            for logger in _loggers()
        }

    def restore(self) -> None:
        for (owner, name), value in zip(_ATTRIBUTES, self._attributes, strict=True):
            setattr(owner, name, value)
        sys.path[:] = self._path
        vars(sys).pop("tracebacklimit", None)
        if raw_environment() != self._raw_environment:
            for name in os.environ.keys() - self._environment.keys():
                del os.environ[name]
            os.environ.update(self._environment)
        if warnings.filters != self._filters:
            warnings.resetwarnings()
            warnings.filters[:] = self._filters  # type: ignore[index]
        if locale.setlocale(locale.LC_ALL) != self._locale:
            locale.setlocale(locale.LC_ALL, self._locale)
        for (_, put), value in zip(_SETTINGS, self._settings, strict=True):
            put(value)
        _stop_profiling()
        (gc.enable if self._collecting else gc.disable)()
        os.umask(self._umask)
        self._restore_logging()

    def _restore_logging(self) -> None:
        if logging.root.manager.disable != self._disabled_level:
            logging.disable(self._disabled_level)
        for logger in _loggers():
            saved = self._loggers.get(logger, _NEW_LOGGER)
            now = (logger.level, logger.propagate, logger.disabled, logger.handlers, logger.filters)
            if now != saved:
                level, logger.propagate, logger.disabled, handlers, filters = saved
                logger.handlers[:], logger.filters[:] = handlers, filters  # type: ignore[assignment]
                logger.setLevel(level)


def raw_environment() -> dict[bytes, bytes]:
    """Comparing this takes a microsecond; decoding `os.environ` takes a hundred."""
    data: dict[bytes, bytes] = os.environb._data  # type: ignore[attr-defined]
    return data


def _stop_profiling() -> None:
    if sys.getprofile() is not None:
        sys.setprofile(None)
    if sys.version_info >= (3, 12) and sys.monitoring.get_tool(sys.monitoring.PROFILER_ID):
        sys.monitoring.set_events(sys.monitoring.PROFILER_ID, 0)
        sys.monitoring.free_tool_id(sys.monitoring.PROFILER_ID)


def _loggers() -> list[logging.Logger]:
    named = list(logging.root.manager.loggerDict.values())
    return [logging.root, *(logger for logger in named if isinstance(logger, logging.Logger))]
