"""Plain-Python `parse` beside argparse with the same options, and its and `read`'s growth."""

import argparse
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

from rich.console import Console
from rich.table import Table

import toolgrammar
from toolgrammar.schema import Mode, Option, Schema

MIN_SPEEDUP = 4
MAX_GROWTH = 15  # For ten times the words.

LINES = [
    "git status -sb",
    "git push -uf origin main",
    "git -C repo commit -a --amend -m message",
    "git log --oneline --graph -n 20 --author=ann main",
    "tar -czf out.tgz -C src --exclude=*.o a b",
    "rm -rf build dist",
    "grep -rn --include=*.py needle src tests",
]
SHAPES: dict[str, Callable[[int], list[str]]] = {
    "switches": lambda n: ["rm", *["-f"] * n, "x"],
    "one cluster": lambda n: ["rm", "-" + "rf" * n, "x"],
    "operands": lambda n: ["rm", *(f"file{i}" for i in range(n))],
    "repeated values": lambda n: ["grep", *(f"--regexp={i}" for i in range(n))],
    "abbreviations and negations": lambda n: ["git", "push", *["--verb", "--no-verbose"] * n],
    "values under patterns": lambda n: ["git", "push", "o", *(f"a{i}:b" for i in range(n))],
    "one value under patterns": lambda n: ["git", "fetch", "o", "a" * 1000 * n],
    "a sed script": lambda n: ["sed", "/[a-z]/s/a/b/g;" * n],
    "an awk program": lambda n: ["awk", '/a/ {print ($1 > "b")}' * n],
    "one terminated list": lambda n: ["find", "-exec", "rm", *["+"] * n, "{}", "+"],
    "inner commands": lambda n: ["find", *["-exec", "rm", "x", ";"] * n],
    "wrappers 8 deep": lambda n: [*["nice"] * 8, "rm", *["x"] * n],
}
SCRIPTS: dict[str, Callable[[int], str]] = {
    "commands": lambda n: "git status && rm a | grep b; " * n,
    "pieces of one word": lambda n: "rm " + "a'b'\"c\"\\d$e" * n,
    "substitutions": lambda n: "rm " + "$(rm a) `rm b` " * n,
    "substitutions 16 deep": lambda n: "rm $(" * 16 + "rm " + "a " * n + ")" * 16,
    "redirections": lambda n: "rm a" + " >b 2>&1" * n,
    "a here-document": lambda n: "grep a <<EOF\n" + "a $b EOF\n" * n + "EOF",
    "braces": lambda n: "rm " + "{a,b}c " * n,
    "variables": lambda n: "LANG=C " * n + "rm a",
    "shells behind wrappers": lambda n: "nice sh -c 'rm a'; " * n,
}


def add_options(parser: argparse.ArgumentParser, options: tuple[Option, ...]) -> None:
    for option in options:
        settings: dict = {"action": "append" if option.repeated else "store"}
        if option.mode in (Mode.OPTIONAL, Mode.OPTIONAL_NEXT):
            settings["nargs"] = "?"
        elif option.mode in (Mode.MANY, Mode.UNTIL):
            settings["nargs"] = "+"
        elif option.mode is not Mode.REQUIRED:
            settings["action"] = "count" if option.mode is Mode.COUNT else "store_true"
        # Without a default to set for each option, argparse is at its fastest.
        parser.add_argument(*option.flags, dest=option.name, default=argparse.SUPPRESS, **settings)


def argparse_peer(schema: Schema, action: str) -> argparse.ArgumentParser:
    """The global options and one action's options and slots, without any effects."""
    usage = next(usage for usage in schema.actions if usage.name == action)
    top = parser = argparse.ArgumentParser(add_help=False)
    add_options(top, schema.globals.options)
    for word in usage.spellings[0]:
        parser = parser.add_subparsers().add_parser(word, add_help=False)
    add_options(parser, usage.table.options)
    for slot in usage.slots:
        nargs = [["?", None], ["*", "+"]][slot.variadic][slot.required]
        parser.add_argument(slot.name, nargs=nargs)
    return top


def best_seconds(calls: list[Callable[[], object]], number: int, rounds: int) -> list[float]:
    """CPU time for each call. They take turns, so that a busy spell slows them alike."""
    timers = [timeit.Timer(call, timer=time.process_time) for call in calls]
    samples = [[timer.timeit(number) / number for timer in timers] for _ in range(rounds)]
    return [min(column) for column in zip(*samples, strict=True)]


def modeled(grammar: toolgrammar.Grammar, args: list[str]) -> toolgrammar.Action:
    reading = grammar.parse(args)
    if isinstance(reading, toolgrammar.Unmodeled):
        sys.exit(f"{grammar.program}: a benchmark line is unmodeled: {reading.reason}")
    return reading


def compare_with_argparse(rounds: int) -> bool:
    table = Table("Line", "parse, µs", "argparse, µs", f"Ratio, ≥ {MIN_SPEEDUP}", box=None)
    ratios = []
    for line in LINES:
        program, *args = line.split()
        grammar = toolgrammar.load(program)
        peer = argparse_peer(grammar.schema, modeled(grammar, args).action)
        calls = [partial(grammar.parse, args), partial(peer.parse_args, args)]
        ours, theirs = best_seconds(calls, 100, rounds)
        ratios.append(theirs / ours)
        table.add_row(line, f"{ours * 1e6:.1f}", f"{theirs * 1e6:.1f}", f"{ratios[-1]:.1f}")
    Console(width=120).print(table, "")
    return min(ratios) >= MIN_SPEEDUP


def measure_growth(rounds: int) -> bool:
    table = Table("Shape", "300, µs", "3,000, µs", f"Ratio, ≤ {MAX_GROWTH}", box=None)
    ratios = []
    for name, shape in SHAPES.items():
        short, long = shape(300), shape(3000)
        grammar = toolgrammar.load(short[0])
        modeled(grammar, long[1:])
        calls = [partial(grammar.parse, argv[1:]) for argv in (short, long)]
        few, many = best_seconds(calls, 2, rounds)
        ratios.append(many / few)
        table.add_row(name, f"{few * 1e6:.0f}", f"{many * 1e6:.0f}", f"{ratios[-1]:.1f}")
    Console(width=120).print(table)
    return max(ratios) <= MAX_GROWTH


def measure_script_growth(rounds: int) -> bool:
    table = Table("Shell string", "300, µs", "3,000, µs", f"Ratio, ≤ {MAX_GROWTH}", box=None)
    ratios = []
    for name, shape in SCRIPTS.items():
        if isinstance(reading := toolgrammar.read(shape(3000)), toolgrammar.Unmodeled):
            sys.exit(f"{name}: a benchmark string is unmodeled: {reading.reason}")
        calls = [partial(toolgrammar.read, shape(count)) for count in (300, 3000)]
        few, many = best_seconds(calls, 1, max(3, rounds // 5))
        ratios.append(many / few)
        table.add_row(name, f"{few * 1e6:.0f}", f"{many * 1e6:.0f}", f"{ratios[-1]:.1f}")
    Console(width=120).print(table)
    return max(ratios) <= MAX_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="take the best of more rounds")
    rounds = 100 if parser.parse_args().full else 15
    met = [compare_with_argparse(rounds), measure_growth(rounds), measure_script_growth(rounds)]
    print("Targets met." if all(met) else "A target was missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
