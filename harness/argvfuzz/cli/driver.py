"""`argvfuzz driver`: write and validate a fuzz driver for one function."""

import importlib.util
import json
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from argvfuzz.drivers.checker import DriverChecker
from argvfuzz.drivers.confined import scratch_folder
from argvfuzz.drivers.generation import Generation
from argvfuzz.drivers.prompts import STRATEGIES, Prompts
from argvfuzz.drivers.records import Attempt, Records
from argvfuzz.drivers.references import References
from argvfuzz.drivers.subject import Subject
from argvfuzz.errors import UserError
from argvfuzz.inputs.quoting import printable, shell_line

if TYPE_CHECKING:
    from argvfuzz.drivers.model import LanguageModel

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command("driver", context_settings={"show_default": True})
@click.argument("function")
@click.option("--header", multiple=True, metavar="H", help="A path, or a name to #include.")
@click.option("--link", multiple=True, metavar="LIB", help="A library: foo, -lfoo or a file.")
@click.option("--source", multiple=True, type=_FILE, help="A C file to build with coverage.")
@click.option("--include", multiple=True, type=_FOLDER, help="Where headers or modules are.")
@click.option("--docs", multiple=True, type=_FILE, help="A file that documents the function.")
@click.option(
    "--examples",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A folder of code that uses the function.",
)
@click.option("--strategy", type=click.Choice(["template", *STRATEGIES]), default="template")
@click.option("--model", metavar="M", help="The model's name at the endpoint.")
@click.option(
    "--base-url",
    metavar="URL",
    envvar="OPENAI_BASE_URL",
    help="An OpenAI-compatible endpoint, or OPENAI_BASE_URL. The key is OPENAI_API_KEY.",
)
@click.option("--max-iterations", type=_COUNT, default=20, help="Drivers tried in a round.")
@click.option("--max-rounds", type=_COUNT, default=3, help="Fresh starts with a model.")
@click.option("--max-tokens", type=_COUNT, help="A cap on all prompts and replies together.")
@click.option(
    "--validate-seconds",
    type=click.FloatRange(min=0, min_open=True),
    default=60,
    help="How long a driver must run.",
)
@click.option("--no-validate", is_flag=True, help="Only generate.")
@click.option("--checker", type=_FILE, help="A Python file with check(source, result).")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="drivers",
    help="Where the driver and the records go.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(function: str, strategy: str, out: Path, as_json: bool, **options: Any) -> None:
    """Write a fuzz driver for FUNCTION, and prove that it works.

    FUNCTION is a C function, with --header and --link or --source, or a Python one, as
    module:function.

    Exit status: 0 valid (or generated, with --no-validate), 1 not valid, 2 could not do the job.
    """
    # Out of the environment, the key is beyond the checker and every program that we start.
    key = os.environ.pop("OPENAI_API_KEY", "").strip()
    model = None if strategy == "template" else _model(strategy, key, options)
    if model and STRATEGIES[strategy].from_template and options["no_validate"]:
        raise UserError(f"--strategy {strategy} compares drivers by validating them.")
    checker = DriverChecker(options["checker"]) if options["checker"] else None
    seconds = None if options["no_validate"] else options["validate_seconds"]
    with ExitStack() as stack:
        subject = _subject(function, options, stack.enter_context(scratch_folder()))
        if seconds:
            subject.prepare()
        suffixes = subject.language.example_suffixes
        references = References(options["docs"], options["examples"], suffixes)
        records = Records(out, subject, {"strategy": strategy, "model": model and model.name})
        search = Generation(subject, records, options["max_iterations"], seconds, checker, _show)
        stopped = None
        try:
            if model is None or STRATEGIES[strategy].from_template:
                search.by_template(references.documentation(subject.called))
            if model:
                prompts = Prompts(subject, STRATEGIES[strategy], references)
                stopped = _ask(search, model, prompts, options["max_rounds"])
        except UserError as error:
            raise UserError(f"{error}\nThe work so far is in {records.folder}.") from None
        result = _result(subject, records, stopped)
    click.echo(json.dumps(result, indent=2) if as_json else printable(_text(result)))
    sys.exit(0 if result["valid"] or (result["driver"] and not seconds) else 1)


def _require(module: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise UserError("This needs the drivers extra: pip install 'argvfuzz[drivers]'")


def _model(strategy: str, key: str, options: dict[str, Any]) -> "LanguageModel":
    _require("openai")
    from argvfuzz.drivers.model import LanguageModel

    if not options["base_url"]:
        raise UserError(f"--strategy {strategy} needs an endpoint: --base-url or OPENAI_BASE_URL.")
    if not options["model"]:
        raise UserError(f"--strategy {strategy} needs --model.")
    return LanguageModel(options["model"], options["base_url"], key, options["max_tokens"])


def _subject(function: str, options: dict[str, Any], scratch: Path) -> Subject:
    headers: Sequence[str] = options["header"]
    if ":" in function:
        if headers or options["link"] or options["source"]:
            raise UserError(f"{function} is Python; --header, --link and --source are for C.")
        from argvfuzz.drivers.python.subject import PythonSubject

        return PythonSubject(function, options["include"], scratch)
    if not headers:
        raise UserError(f"Give --header for the C function {function}, or name module:function.")
    _require("clang")
    from argvfuzz.drivers.c.subject import CSubject
    from argvfuzz.drivers.c.toolchain import Toolchain

    toolchain = Toolchain.find(
        headers, options["include"], options["link"], options["source"], scratch
    )
    return CSubject(function, toolchain, scratch)


def _ask(search: Generation, model: "LanguageModel", prompts: Prompts, rounds: int) -> str | None:
    """Why the search stopped short, if it did."""
    from argvfuzz.drivers.model import OutOfTokens

    try:
        search.by_model(model, prompts, rounds)
    except OutOfTokens as error:
        return str(error)
    return None


def _show(attempt: Attempt) -> None:
    if verdict := attempt.verdict:
        line = f"round {attempt.round}: {verdict.fault or 'valid'}: {verdict.message}"
        click.echo(printable(line), err=True)


def _result(subject: Subject, records: Records, stopped: str | None) -> dict[str, Any]:
    best = records.best
    judged = [each for each in records.attempts if each.verdict]
    shown = best or (judged[-1] if judged else None)
    verdict = shown.verdict if shown else None
    replies = [each.reply for each in records.attempts if each.reply]
    prompt = sum(reply.prompt_tokens for reply in replies)
    completion = sum(reply.completion_tokens for reply in replies)
    made = [each for each in records.attempts if each.reply or each.draft]
    build, run = subject.commands(records.driver.absolute()) if best else (None, None)
    return {
        "function": subject.name,
        "valid": bool(verdict and verdict.valid),
        "driver": str(records.driver.absolute()) if best else None,
        "rounds": made[-1].round if made else 0,
        "attempts": len(made),
        "verdict": verdict.as_json() if verdict else None,
        "stopped": stopped,
        "notes": best.draft.notes if best and best.draft else [],
        "crashes": [
            {
                **asdict(crash),
                "input": str(crash.input.absolute()),
                "driver": str(crash.driver.absolute()),
                "replay": _replay(subject, crash.driver.absolute(), crash.input.absolute()),
            }
            for crash in records.crashes
        ],
        "tokens": {
            "prompt": prompt,
            "completion": completion,
            "total": prompt + completion,
            "estimated": any(reply.estimated for reply in replies),
        },
        "build": build,
        "run": run,
        "confined": subject.commands(records.driver.absolute(), True)[1] if best else None,
        "records": str(records.folder.absolute()),
    }


def _replay(subject: Subject, driver: Path, crash: Path) -> str:
    build, run = subject.commands(driver, in_sandbox=True)
    return f"{f'{build} && ' if build else ''}{run} {shell_line([str(crash)])}"


def _text(result: dict[str, Any]) -> str:
    verdict, tokens = result["verdict"], result["tokens"]
    state = "not validated" if verdict is None else "valid" if result["valid"] else "not valid"
    lines = [f"{state}: {result['driver']}" if result["driver"] else "no driver was written"]
    if verdict:
        lines += [verdict["message"], *verdict["diagnostic"].splitlines()[:12]]
    lines += [f"note: {note}" for note in [*result["notes"], result["stopped"]] if note]
    for crash in result["crashes"]:
        lines += [f"possibly a real bug: {crash['message']}", f"  input: {crash['input']}"]
        lines.append(f"  replay: {crash['replay']}")
    if tokens["total"]:
        about = "about " if tokens["estimated"] else ""
        lines.append(f"tokens: {about}{tokens['prompt']} sent, {tokens['completion']} received")
    shown = {"build": result["build"], "run": result["confined"], "records": result["records"]}
    lines += [f"{label}: {text}" for label, text in shown.items() if text]
    return "\n  ".join(lines)
