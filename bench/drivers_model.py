"""What a model adds to the template's driver with `--strategy improve`. It needs your server.

transformers serve HuggingFaceTB/SmolLM2-1.7B-Instruct
python -m bench.drivers_model --model HuggingFaceTB/SmolLM2-1.7B-Instruct \\
    --base-url http://127.0.0.1:8000/v1
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.table import Table

FUNCTIONS = (
    "json:loads",
    "shlex:split",
    "base64:b64decode",
    "tomllib:loads",
    "ipaddress:ip_network",
    "urllib.parse:parse_qs",
)


def attempts_at(function: str, words: list[str], out: Path) -> list[dict[str, Any]]:
    argv = [sys.executable, "-m", "argvfuzz", "driver", function, "--strategy=improve", *words]
    done = subprocess.run([*argv, f"--out={out}"], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise click.ClickException(done.stderr.strip())
    rounds = sorted(out.glob("*-runs/1/round-*.json"))
    return [it for file in rounds for it in json.loads(file.read_text())["attempts"]]


def most_edges(attempts: list[dict[str, Any]]) -> str:
    valid = [it["verdict"] for it in attempts if it["verdict"] and it["verdict"]["valid"]]
    return str(max((it["coverage"]["gained"] for it in valid), default="none valid"))


def fate(attempt: dict[str, Any]) -> str:
    return attempt["verdict"]["fault"] or "valid" if attempt["verdict"] else "repeated"


@click.command(help=__doc__)
@click.option("--model")
@click.option("--base-url")
@click.option("--function", "functions", multiple=True, default=FUNCTIONS)
@click.option("--full", is_flag=True, help="Three rounds of five replies, not one of two.")
@click.option("--out", type=Path, help="Keep the records in this new folder.")
def main(
    model: str | None, base_url: str | None, functions: list[str], full: bool, out: Path | None
) -> None:
    if not (model and base_url):
        return print("Skipped: it needs --model and --base-url.")
    rounds, replies, seconds = (3, 5, 20) if full else (1, 2, 2)
    words = [f"--model={model}", f"--base-url={base_url}", f"--max-rounds={rounds}"]
    words += [f"--max-iterations={replies}", f"--validate-seconds={seconds}"]
    table = Table("Function", "Template's edges", "Model's", "Replies", "Seconds", title=model)
    for function in functions:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            attempts = attempts_at(function, words, Path(out or folder, function))
        templates = [it for it in attempts if not it["prompt"]]
        models = [it for it in attempts if it["prompt"]]
        edges = most_edges(templates), most_edges(models)
        took = f"{time.monotonic() - began:.0f}"
        table.add_row(function, *edges, ", ".join(map(fate, models)), took)
    return Console(markup=False).print(table)


if __name__ == "__main__":
    main()
