"""Calls a program's main code, and ends it as the interpreter would."""

import opcode
import sys
import traceback
from collections.abc import Callable
from posix import _exit
from types import GeneratorType
from typing import NamedTuple, NoReturn

from argvfuzz.execute.processes import flush_output
from argvfuzz.execute.python.blame import causes
from argvfuzz.execute.python.watchdog import Overdue, Stop
from argvfuzz.observe.sources import is_parser

_RAISE = opcode.opmap["RAISE_VARARGS"]
_PARSING = ("parse_args", "parse_known_args", "make_context", "docopt", "error")
_USAGE_ERRORS = ("UsageError", "GetoptError", "DocoptExit")
_LIBRARY_HOOKS = ("sys", "typer", "rich", "apport_python_hook")


class Conclusion(NamedTuple):
    status: int = 0
    error: BaseException | None = None  # What nothing caught.
    hooked: bool = False  # The program's own `sys.excepthook` has told the user of it.
    exit: BaseException | None = None  # What ended it on purpose.
    rejected: bool = False  # It never got past its parser.


def conclude(action: Callable[[], object]) -> Conclusion:
    try:
        result = action()
    except (SystemExit, Stop) as ending:
        return Conclusion(_status(ending.code), exit=ending, rejected=_is_from_parser(ending))
    except Overdue as overdue:
        return Conclusion(1, exit=overdue)
    except KeyboardInterrupt as interrupt:
        if not _is_raised_by_hand(interrupt):
            raise
        return Conclusion(1)
    except BaseException as error:
        return Conclusion(1, error, hooked=_tell_hook(error))
    if isinstance(result, GeneratorType):
        _status("(it returns a generator, so its body never runs)")
        return Conclusion(rejected=True)
    return Conclusion(_status(result))


def end_fork(end: Conclusion) -> NoReturn:
    """End a child of the program that has come back from the call that its parent is in."""
    try:
        if end.error is not None:
            traceback.print_exception(end.error, file=sys.__stderr__)
        flush_output()
    finally:
        _exit(end.status & 0xFF)


def _status(result: object) -> int:
    if isinstance(result, str | BaseException):
        if sys.__stderr__ and not sys.__stderr__.closed:
            print(result, file=sys.__stderr__)
        return 1
    return int(result) if isinstance(result, int) else 0


def _tell_hook(error: BaseException) -> bool:
    """Whether the program has a hook of its own, and that has dealt with the error."""
    hook = sys.excepthook
    library = str(getattr(hook, "__module__", "sys")).partition(".")[0] in _LIBRARY_HOOKS
    if library or not isinstance(error, Exception):
        return False
    try:
        hook(type(error), error, error.__traceback__)
    except (SystemExit, Stop) as ending:
        _status(ending.code)
    except Exception:
        return False
    return True


def _is_from_parser(ending: BaseException) -> bool:
    """Whether a parser library ended the program, with a usage error or with its help."""
    for error in causes(ending):
        if any(kind.__name__ in _USAGE_ERRORS for kind in type(error).__mro__):
            return True
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_name in _PARSING and is_parser(frame.f_code.co_filename):
                return True
    return False


def _is_raised_by_hand(error: KeyboardInterrupt) -> bool:
    """Whether a `raise` statement, and so not the user's Ctrl-C, began this interrupt."""
    last = error.__traceback__
    while last is not None and last.tb_next is not None:
        last = last.tb_next
    return last is not None and last.tb_frame.f_code.co_code[last.tb_lasti] == _RAISE
