"""`argvfuzz run`."""

import contextlib
import dataclasses
import os
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from argvfuzz.campaign.campaign import Campaign
from argvfuzz.campaign.settings import DEFAULT_SECONDS, Settings
from argvfuzz.cli.ci_files import as_junit, as_sarif
from argvfuzz.cli.options import Seconds, module_option, target_options
from argvfuzz.cli.plain import PlainReporter
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.shared_stats import MOST_WORKERS
from argvfuzz.inputs.quoting import printable
from argvfuzz.store.files import require_writable, write_atomically
from argvfuzz.targets.naming import resolve_all
from argvfuzz.targets.project import project_settings
from argvfuzz.targets.spec import Spec

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("run")
@click.argument("words", nargs=-1, metavar="TARGET... [-- LIBFUZZER_FLAG...]")
@module_option
@click.option(
    "--time", "seconds", type=Seconds(), help=f"Fuzz for this long.  [default: {DEFAULT_SECONDS:g}]"
)
@click.option("--runs", type=click.IntRange(1, 2**31 - 1), metavar="N", help="Stop after N inputs.")
@click.option(
    "--jobs", type=click.IntRange(1, MOST_WORKERS // 2), default=1, metavar="N", help="Workers."
)
@click.option("--seed", type=int, metavar="N", help="Repeat a run's random choices.")
@click.option("--fail-fast", is_flag=True, help="Stop at the first finding.")
@click.option(
    "--build",
    type=click.Choice(["auto", "native", "python"]),
    default="auto",
    help="Whether to compile the bundled parser and the fuzzer's loop.",
)
@click.option("--asan", is_flag=True, help="Compile with AddressSanitizer.")
@click.option(
    "--dir",
    "project",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Holds crashes/, corpus/ and the working corpus.",
)
@target_options
@click.option("--plan", type=click.Path(exists=True, dir_okay=False), help="Also mutate by a plan.")
@click.option("--junit", type=_FILE, help="Also write the findings to this file as JUnit XML.")
@click.option("--sarif", type=_FILE, help="Also write the findings to this file as SARIF.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    words: tuple[str, ...],
    modules: list[str],
    options: Spec,
    seed: int | None,
    plan: str | None,
    junit: Path | None,
    sarif: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Fuzz a grammar, a parser, a policy or a program.

    TARGET is a bundled grammar's name, a grammar file, a console script, a Python file,
    module:attribute, or an executable. Several targets share the time.
    """
    targets = [word for word in words if not word.startswith("-")] + modules
    specs = {spec.slug: spec for spec in resolve_all(targets, options)}
    if not specs:
        raise click.UsageError("Missing argument 'TARGET'.")
    settings = Settings(tuple(specs.values()), plan=plan and os.path.abspath(plan), **given)
    if seed is not None:
        settings = dataclasses.replace(settings, seed=seed)
    settings = settings.with_flags(Flags.parse(word for word in words if word.startswith("-")))
    first = settings.specs[0]
    named = project_settings(first.folder, first.name)
    files = {
        Path(path): render
        for key, option, render in (("junit", junit, as_junit), ("sarif", sarif, as_sarif))
        for path in ([option] if option else named.get(key, ())[-1:])
    }
    for path in files:
        require_writable(path.parent, "this report")
    with _cancelled_by_signals() as cancel, contextlib.closing(_reporter(as_json)) as reporter:
        finished = Campaign(settings, reporter, cancel).run()
    for path, render in files.items():
        write_atomically(path, render(finished).encode())
    if finished.error:
        click.echo(printable(finished.error), err=True)
        sys.exit(2)
    sys.exit(any(finding.accepted is None for finding in finished.findings))


def _reporter(as_json: bool) -> PlainReporter:
    if not sys.stderr.isatty() or os.environ.get("CI") or os.environ.get("TERM") == "dumb":
        return PlainReporter(as_json)
    from argvfuzz.cli.live import LiveReporter

    return LiveReporter(as_json)


@contextlib.contextmanager
def _cancelled_by_signals() -> Iterator[threading.Event]:
    cancel = threading.Event()
    previous = {
        number: signal.signal(number, lambda *_: cancel.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield cancel
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
