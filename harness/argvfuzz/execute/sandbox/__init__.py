"""Confinement of code that is not ours, by Landlock, seccomp and a supervisor."""

from argvfuzz.execute.sandbox.access import code_of
from argvfuzz.execute.sandbox.confinement import (
    confine,
    current,
    unavailable,
    unsupervised,
)
from argvfuzz.execute.sandbox.handle import Sandbox
from argvfuzz.execute.sandbox.launcher import Launcher, command, entrance
from argvfuzz.execute.sandbox.rules import Note, Ran, Report, Rules

__all__ = [
    "Launcher",
    "Note",
    "Ran",
    "Report",
    "Rules",
    "Sandbox",
    "code_of",
    "command",
    "confine",
    "current",
    "entrance",
    "unavailable",
    "unsupervised",
]
