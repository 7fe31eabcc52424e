"""`argvfuzz run`."""

import contextlib
import dataclasses
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from argvfuzz.campaign.campaign import Campaign
from argvfuzz.campaign.settings import DEFAULT_SECONDS, Settings
from argvfuzz.cli.options import Seconds, json_option, module_option, project_option, target_options
from argvfuzz.cli.plain import PlainReporter
from argvfuzz.cli.reports import Reports
from argvfuzz.cli.streams import echo_aside
from argvfuzz.engine.flags import Flags
from argvfuzz.engine.shared_stats import MOST_WORKERS
from argvfuzz.inputs.quoting import printable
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
@project_option("Holds crashes/, corpus/ and the working corpus.")
@target_options
@click.option("--plan", type=click.Path(exists=True, dir_okay=False), help="Also mutate by a plan.")
@click.option("--junit", type=_FILE, help="Also write the findings to this file as JUnit XML.")
@click.option("--sarif", type=_FILE, help="Also write the findings to this file as SARIF.")
@json_option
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
    reports = Reports(junit, sarif)
    with _cancelled_by_signals() as cancel, contextlib.closing(_reporter(as_json)) as reporter:
        with reports.noting_errors():
            settings = _settings(words, modules, options, plan, given)
            if seed is not None:
                settings = dataclasses.replace(settings, seed=seed)
            first = settings.specs[0]
            reports.add_defaults(project_settings(first.folder, first.name))
            finished = Campaign(settings, reporter, cancel).run()
        finished = reports.write(finished)
        reporter(finished)
    if finished.error:
        echo_aside(printable(finished.error))
        sys.exit(2)
    sys.exit(any(finding.counts for finding in finished.findings))


def _settings(
    words: Sequence[str], modules: list[str], options: Spec, plan: str | None, given: dict[str, Any]
) -> Settings:
    targets = [word for word in words if not word.startswith("-")] + modules
    specs: list[Spec] = []
    for spec in resolve_all(targets, options):
        if not any(spec.slug == it.slug and spec.is_same_target(it) for it in specs):
            specs.append(spec)
    if not specs:
        raise click.UsageError("Missing argument 'TARGET'.")
    settings = Settings(tuple(specs), plan=plan and os.path.abspath(plan), **given)
    return settings.with_flags(Flags.parse(word for word in words if word.startswith("-")))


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
