"""A program whose commands are made from a table."""

SOURCE = """
import argparse
parser = argparse.ArgumentParser()
commands = parser.add_subparsers(dest="command", required=True)
for number in range(300):
    command = commands.add_parser(f"c{number}")
    command.add_argument("--count", type=int, default=1)
    command.add_argument("name", nargs="?")
    command.set_defaults(number=number)
def main():
    options = parser.parse_args()
    if CONDITION:
        print(10 // options.count)
"""


def test_a_late_command_with_code_of_its_own_is_soon_searched(explore):
    report = explore(SOURCE.replace("CONDITION", "options.number % 251 == 250"), runs=2000)
    assert [it["exception"] for it in report["failures"]] == ["ZeroDivisionError"]


def test_a_command_that_the_code_names_goes_first(explore):
    report = explore(SOURCE.replace("CONDITION", "options.command == 'c250'"), runs=150)
    assert [it["exception"] for it in report["failures"]] == ["ZeroDivisionError"]
