"""What ends a command early."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


class UserError(Exception):
    """The job can't be done: exit status 2. The message says where, what, and what to do."""


class Cancelled(Exception):
    """A slow step was told to stop before it had finished."""


@contextmanager
def blaming(path: str, describe: Callable[[BaseException], str]) -> Iterator[None]:
    """Turns what the code of a user's file raises into a UserError that names its line there."""
    try:
        yield
    except InterruptedError:  # A timer of ours has broken into a call.
        raise
    except (Exception, SystemExit) as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        if isinstance(error, SyntaxError) and error.filename == path:
            lines.append(error.lineno)
        place = f"{path}:{lines[-1]}" if lines and lines[-1] else path
        raise UserError(f"{place}: {describe(error)}") from None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    import difflib

    near = difflib.get_close_matches(name, list(known), n=1)
    return f' Did you mean "{near[0]}"?' if near else ""
