"""The error that ends a command with a message and exit status 2."""

from collections.abc import Iterable


class UserError(Exception):
    """The job can't be done. The message says where, what, and what to do."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that suggests the nearest known name; or nothing."""
    import difflib

    near = difflib.get_close_matches(name, list(known), n=1)
    return f' Did you mean "{near[0]}"?' if near else ""
