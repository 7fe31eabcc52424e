"""The `argvfuzz` command. A verb's module is imported only when the verb is used."""

import importlib
import itertools
import sys
from typing import Any

import click

from argvfuzz.cli.overview import OVERVIEW, VERBS
from argvfuzz.cli.streams import echo_aside, explained, give_up_if_full
from argvfuzz.errors import UserError


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        command: click.Command = importlib.import_module(f"argvfuzz.cli.{cmd_name}").command
        return command

    def get_help(self, ctx: click.Context) -> str:
        return OVERVIEW

    def invoke(self, ctx: click.Context) -> Any:
        from argvfuzz.inputs.quoting import printable
        from toolgrammar import GrammarError

        words = itertools.takewhile(lambda word: word != "--", ctx.args)
        as_json = "--json" in words
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if as_json:
                _echo_json(error.format_message())
            raise
        except BrokenPipeError:
            raise
        except (UserError, GrammarError) as error:
            message = str(error)
        except OSError as error:
            message = explained(error)
            give_up_if_full(sys.stdout)
        echo_aside(printable(message))
        if as_json:
            _echo_json(message)
        sys.exit(2)


def _echo_json(error: str) -> None:
    import json

    try:
        click.echo(json.dumps({"error": error}, indent=2))
    except OSError:
        give_up_if_full(sys.stdout)


@click.group("argvfuzz", cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="argvfuzz")
def main() -> None:
    """Runs the verb that the command line names."""
