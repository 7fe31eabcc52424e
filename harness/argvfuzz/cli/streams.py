"""Keeps the exit status and the JSON right when the disk is full."""

import os
import sys
from typing import TextIO

import click


def explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def echo_aside(text: str) -> None:
    """Print to stderr. That a remark can't be written is no reason to lose the result."""
    try:
        click.echo(text, err=True)
    except OSError:
        give_up_if_full(sys.stderr)


def give_up_if_full(stream: TextIO) -> None:
    """Drop what can't be written, and all after it. Python would try again and exit with 120."""
    try:
        stream.flush()
    except OSError:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
