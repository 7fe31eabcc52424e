"""The options that say what a target is, for each verb that takes one."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

from argvfuzz.targets.spec import DEFAULT_TIMEOUT, Kind, Spec

_LONGEST_TIME = 10**8


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, _LONGEST_TIME, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"{value} is not a number.", param, ctx)
        return seconds

    def _describe_range(self) -> str:
        return ""


_TARGET_OPTIONS = (
    click.option(
        "--timeout",
        type=Seconds(),
        default=DEFAULT_TIMEOUT,
        show_default=True,
        help="An input that takes longer is a hang.",
    ),
    click.option(
        "--path",
        multiple=True,
        type=click.Path(exists=True),
        metavar="DIR",
        help="Put this at the front of the target's import path.",
    ),
    click.option("--parser", metavar="MODULE:FUNCTION", help="Fuzz this parser of the grammar."),
    click.option("--policy", metavar="MODULE:FUNCTION", help="Fuzz this allow/deny function."),
    click.option("--policy-command", metavar="COMMAND", help="Fuzz this allow/deny program."),
    click.option(
        "--forbid", multiple=True, metavar="EFFECT", help="The policy must deny lines with this."
    ),
    click.option(
        "--expect", multiple=True, metavar="EXCEPTION", help="The program may end with this error."
    ),
    click.option("--no-sandbox", is_flag=True, help="Let the target write, connect and start."),
)


def target_options(verb: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a verb, which gets them as `options`: a Spec that names no target yet."""

    @functools.wraps(verb)
    def with_options(no_sandbox: bool, **given: Any) -> None:
        names = ("timeout", "path", "parser", "policy", "policy_command", "forbid", "expect")
        options = Spec(sandbox=not no_sandbox, **{name: given.pop(name) for name in names})
        code = [options.parser, options.policy, options.policy_command]
        if len(code) - code.count(None) > 1:
            raise click.UsageError("Give only one of --parser, --policy and --policy-command.")
        if any(value is not None and not value.strip() for value in code):
            raise click.UsageError("--parser, --policy and --policy-command can't be empty.")
        if options.forbid and options.kind is not Kind.POLICY:
            raise click.UsageError("--forbid needs --policy or --policy-command.")
        verb(options=options, **given)

    for option in reversed(_TARGET_OPTIONS):
        option(with_options)
    return with_options
