"""Works out what a TARGET on the command line names."""

import dataclasses
import os
import shutil
import sys

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.targets.spec import GRAMMAR_SUFFIXES, Kind, Spec


def resolve(target: str, options: Spec | None = None) -> Spec:
    """The spec of a grammar's name or file, a `module:attribute` or a console script."""
    from toolgrammar.library import bundled_names

    options = options or Spec()
    options = dataclasses.replace(
        options,
        path=tuple(os.path.abspath(entry) for entry in options.path),
        folder=os.path.abspath(options.folder),
    )
    if target in bundled_names():
        return dataclasses.replace(options, grammar=target)
    if target.endswith(GRAMMAR_SUFFIXES):
        return dataclasses.replace(options, grammar=os.path.abspath(target))
    if options.kind is not Kind.GRAMMAR:
        raise UserError(
            f'"{target}" is neither a bundled grammar nor a .yaml, .yml or .toml file, and a parser'
            f" or a policy is fuzzed with a grammar.{did_you_mean(target, bundled_names())}"
        )
    if ":" not in target and not shutil.which(target):
        scripts = _console_scripts(options)
        if target not in scripts:
            raise UserError(
                f'"{target}" is not a bundled grammar, a .yaml, .yml or .toml file, a'
                f" module:attribute or an installed console script."
                f"{did_you_mean(target, [*bundled_names(), *scripts])}"
            )
    return with_project_settings(dataclasses.replace(options, program=target))


def with_project_settings(spec: Spec) -> Spec:
    """The spec with the errors that a program's pyproject.toml accepts today."""
    if spec.program is None:
        return spec
    from argvfuzz.targets.project import accepted_errors

    expect = {*spec.expect, *accepted_errors(spec.folder, spec.program)}
    return dataclasses.replace(spec, expect=tuple(sorted(expect)))


def _console_scripts(spec: Spec) -> set[str]:
    from importlib.metadata import distributions

    return {
        entry.name
        for distribution in distributions(path=[*spec.path, spec.folder, *sys.path])
        for entry in distribution.entry_points.select(group="console_scripts")
    }
