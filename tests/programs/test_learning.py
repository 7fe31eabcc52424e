"""Each program has one planted fault, which only what is learnt from the program leads to."""

import pytest

from argvfuzz.mutation.argv.vocabulary import Takes
from argvfuzz.syntax.declared import from_docopt, from_help

PLANTED = {
    "required options in a nested command": """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--region", required=True, choices=["north", "south"])
            pool = parser.add_subparsers(required=True).add_parser("pool")
            grow = pool.add_subparsers(required=True).add_parser("grow")
            grow.add_argument("source", type=argparse.FileType())
            grow.add_argument("--by", type=int, required=True)
            if parser.parse_args().by < 0: raise LookupError
    """,
    "required values of types that no plain word has": """
        import argparse, ipaddress, uuid
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("job", type=uuid.UUID)
            parser.add_argument("--peer", type=ipaddress.ip_address, required=True)
            if parser.parse_args().peer.version == 6: raise LookupError
    """,
    "one of several exclusive options": """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            group = parser.add_mutually_exclusive_group(required=True)
            for name in "pack", "list", "test": group.add_argument("--" + name)
            if parser.parse_args().test == "{a}": raise LookupError
    """,
    "a pair of options in optparse": """
        import optparse
        def main():
            parser = optparse.OptionParser()
            for name in "abcdefg": parser.add_option("--" + name * 3, action="store_true")
            parser.add_option("--mode", choices=["fast", "exact"])
            options, _ = parser.parse_args()
            if options.fff and options.mode == "exact": raise LookupError
    """,
    "a dictionary behind getopt": """
        import getopt, sys
        STYLES = {"plainly": 0, "ornately": None}
        def main():
            try: options = dict(getopt.getopt(sys.argv[1:], "qs:")[0])
            except getopt.error: return 2
            if STYLES.get(options.get("-s"), 0) is None: raise LookupError
    """,
    "a key and its value behind a catch-all": """
        import argparse
        def render(settings):
            if settings.get("gutter") == "sideways": raise LookupError
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("-O", default="")
            parser.add_argument("--strict", action="store_true")
            options = parser.parse_args()
            try: render(dict(pair.partition("=")[::2] for pair in options.O.split(",")))
            except Exception:
                if options.strict: raise
    """,
    "a number in a comparison": """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--port", type=int)
            if parser.parse_args().port == 48213: raise LookupError
    """,
    "a loop of its own": """
        import sys
        def main():
            words = sys.argv[1:]
            while words:
                word = words.pop(0)
                if word == "--flavour" and words:
                    flavour = words.pop(0)
                    if flavour in ("quince", "medlar"): raise LookupError
    """,
    "commands of its own": """
        import sys
        def main():
            words = sys.argv[1:]
            if len(words) > 0 and words[0] == "remote":
                if len(words) > 1 and words[1] == "prune":
                    raise LookupError
    """,
    "a parser behind a dispatch": """
        import argparse, sys
        def stow(words):
            parser = argparse.ArgumentParser()
            parser.add_argument("--shelf", choices=["upper", "lower"])
            if parser.parse_args(words).shelf == "lower": raise LookupError
        COMMANDS = {"stow": stow}
        def main():
            if len(sys.argv) > 1 and sys.argv[1] in COMMANDS: COMMANDS[sys.argv[1]](sys.argv[2:])
    """,
    "a lazy click group": """
        import click
        class Lazy(click.Group):
            def list_commands(self, context): return ["late"]
            def get_command(self, context, name):
                @click.command()
                @click.option("--size", type=click.IntRange(400, 407), required=True)
                def late(size):
                    if size == 407: raise LookupError
                return late if name == "late" else None
        main = Lazy()
    """,
    "an enum in Typer": """
        import enum, typer
        main = typer.Typer(rich_markup_mode=None)
        Tone = enum.Enum("Tone", {"soft": "pp", "loud": "ff"})
        @main.command()
        def rest(): pass
        @main.command()
        def play(bars: int, tone: Tone = "pp"):
            if tone is Tone.loud: raise LookupError
    """,
    "choices in an error message": """
        import argparse, codecs
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--unit")
            unit = codecs.encode(parser.parse_args().unit or "", "rot13")
            if unit == "sheybat": raise LookupError
            if unit:
                known = codecs.encode("sheybat, punva", "rot13")
                parser.error(f"bad unit {codecs.encode(unit, 'rot13')}, choose from {known}")
    """,
}

HELP = """
Usage:
  boat ship <name> move <x> [--speed=<kn>]
  boat mine (set|remove) FILE

Options:
  -h --help          Show this.
  -o FILE, --out=FILE  Where to write.
  --color[=WHEN]     One of: always, never.

Commands:
  ship   Steer a ship, which may take
         more than one line.
  mine   Lay a mine.
"""


@pytest.mark.parametrize("source", PLANTED.values(), ids=PLANTED)
def test_the_planted_fault_is_reached(explore, source):
    assert [failure["exception"] for failure in explore(source)["failures"]] == ["LookupError"]


def test_a_sound_program_has_no_findings_and_its_options_are_known(explore):
    source = """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            add = parser.add_subparsers(required=True).add_parser("add")
            add.add_argument("--kind", choices=["a", "b"], nargs="?")
            add.add_argument("--name", default="")
            print(parser.parse_args().name.upper())
    """
    report = explore(source, runs=300)
    assert report["failures"] == []
    assert report["options"]["add"]["--kind"] == ["maybe-next", "a", "b"]


def test_a_parser_that_a_library_runs_on_other_words_is_not_the_programs(explore):
    source = """
        import argparse
        def build(words):
            parser = argparse.ArgumentParser()
            parser.add_argument("--seeder")
            parser.add_argument("destination")
            parser.parse_args(words)
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--name")
            parser.parse_args()
            build(["/srv/environment"])
    """
    assert "--seeder" not in explore(source, runs=60)["options"][""]


def test_a_help_is_asked_for_though_the_parser_has_no_such_flag(explore):
    source = """
        import getopt, sys
        NAMES = 'list show wipe'.split()
        def main():
            if sys.argv[1:] == ["--help"]:
                return print(*(f"  tool {it}    {it} it all" for it in NAMES), sep="\\n")
            try: options, words = getopt.getopt(sys.argv[1:], "v")
            except getopt.GetoptError: return 2
            if "".join(words)[::-1] == "epiw": print("wiped")
    """
    assert "wipe" in explore(source, runs=60)["options"]


def test_a_lone_dash_may_be_a_flag(explore):
    source = """
        import argparse, json, os
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("-", action="store_true", dest="stdin")
            parser.parse_args()
            if os.path.exists("tool.json"):
                try: json.load(open("tool.json")).get("colour")
                except (ValueError, AttributeError, OSError, RecursionError): pass
    """
    assert explore(source, runs=300, findings=9)["options"][""]["-"][0] == "nothing"


def test_typers_annotations_give_values(explore):
    source = """
        import enum, typer
        from typing import Annotated, Literal
        main = typer.Typer(rich_markup_mode=None, add_completion=False)
        Tone = enum.Enum("Tone", {"soft": "pp", "loud": "ff"})
        @main.command()
        def play(
            tone: Tone | None = None,
            side: Literal["a", "b"] = "a",
            bars: Annotated[int, typer.Option(min=70, max=90)] = 70,
        ): pass
    """
    options = explore(source, runs=3)["options"][""]
    assert options["--tone"] == ["value", "pp", "ff"]
    assert options["--side"] == ["value", "a", "b"]
    assert options["--bars"] == ["value", "80", "70", "90"]


def test_a_help_text_gives_options_commands_and_examples():
    syntax = from_help(HELP)
    assert {option.flags: option.takes for option in syntax.options} == {
        ("-h", "--help"): Takes.NOTHING,
        ("-o", "--out"): Takes.VALUE,
        ("--color",): Takes.ATTACHED,
        ("--speed",): Takes.VALUE,
    }
    assert {"always", "never"} <= set(syntax.options[2].values.usual)
    assert list(syntax.commands) == ["ship", "mine"]
    assert syntax.examples == [["ship", "a", "move", "a"], ["mine", "set", "sample.txt"]]


def test_each_docopt_pattern_is_a_command():
    commands = from_docopt(HELP).commands
    assert [option.flags for option in commands["ship"].options] == [("--speed",)]
    assert [operand.least for operand in commands["ship"].operands] == [1, 1, 1]
    assert commands["ship"].operands[1].values.usual == ("move",)
    assert commands["mine"].operands[0].values.usual == ("set", "remove")
