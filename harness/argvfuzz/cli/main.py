"""The `argvfuzz` command. A verb's module is imported only when the verb is used."""

import importlib
import sys
from typing import Any

import click

from argvfuzz.errors import UserError

VERBS = {
    "run": "Fuzz a grammar, a parser, a policy or a Python program.",
    "replay": "Show saved inputs as command lines, and whether they still fail.",
    "promote": "Turn a finding into a case of the corpus.",
    "gate": "Replay corpus files; fail if a case does.",
    "parse": "Show how a grammar reads one command line.",
    "check": "Report every error in grammars.",
    "mutate": "Write mutants of a file, as a plan describes them.",
    "driver": "Write and validate a fuzz driver for a C or Python function.",
    "report": "Write findings and coverage as one HTML page.",
    "export": "Write a target's files for OSS-Fuzz and ClusterFuzzLite.",
}


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        command: click.Command = importlib.import_module(f"argvfuzz.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(VERBS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from argvfuzz.argv.quoting import printable
        from toolgrammar import GrammarError

        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, GrammarError) as error:
            message = str(error)
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        click.echo(printable(message), err=True)
        sys.exit(2)


@click.group("argvfuzz", cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="argvfuzz")
def main() -> None:
    """Find the command lines that a parser, a policy or a program gets wrong.

    Exit status: 0 nothing wrong, 1 findings or failed cases, 2 could not do the job.
    """
