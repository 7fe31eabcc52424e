"""The options that say what a target is, for each verb that takes one."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from argvfuzz.targets.kind import MODULE_MARK, all_settings
from argvfuzz.targets.naming import check_options
from argvfuzz.targets.settings import Setting, always
from argvfuzz.targets.spec import Spec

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


def _option(setting: Setting[Any]) -> Callable[[Any], Any]:
    default = setting.default
    details: dict[str, Any] = {"metavar": setting.metavar, "multiple": isinstance(default, tuple)}
    if isinstance(default, bool):
        details = {"is_flag": True}
    elif isinstance(default, float):
        details = {"type": Seconds(), "default": default, "show_default": True}
    elif setting.is_path is always:
        details["type"] = click.Path(exists=True)
    return click.option(setting.flag, setting.name, help=setting.help, **details)


module_option = click.option(
    "-m",
    "modules",
    multiple=True,
    metavar="MODULE",
    callback=lambda context, option, names: [MODULE_MARK + name for name in names],
    help="A TARGET: run this module, as python -m does.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def project_option(help: str, *, exists: bool = False) -> Callable[[Any], Any]:
    folder = click.Path(exists=exists, file_okay=False, path_type=Path)
    return click.option("--dir", "project", type=folder, default=".", metavar="DIR", help=help)


def target_options(verb: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a verb, which gets them as `options`: a Spec that names no target yet."""
    settings = [setting for setting in all_settings().values() if setting.help]

    @functools.wraps(verb)
    def with_options(**given: Any) -> None:
        values = {}
        for setting in settings:
            value = given.pop(setting.name)
            if isinstance(value, str) and not value.strip():
                raise click.UsageError(f"{setting.flag} can't be empty.")
            switch = isinstance(setting.default, bool)
            values[setting.name] = value != setting.default if switch else value
        options = Spec(**values)
        check_options(options)
        verb(options=options, **given)

    for setting in reversed(settings):
        _option(setting)(with_options)
    return with_options
