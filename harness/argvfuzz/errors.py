"""What ends a command early."""

from collections.abc import Iterable


class UserError(Exception):
    """The job can't be done: exit status 2. The message says where, what, and what to do."""


class Cancelled(Exception):
    """A slow step was told to stop before it had finished."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    import difflib

    near = difflib.get_close_matches(name, list(known), n=1)
    return f' Did you mean "{near[0]}"?' if near else ""
