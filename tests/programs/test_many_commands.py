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


def test_the_first_commands_are_searched_before_all_are_opened(explore):
    source = SOURCE.replace("300", "60").replace("CONDITION", "options.number == 0")
    report = explore(source, runs=150)
    assert [it["exception"] for it in report["failures"]] == ["ZeroDivisionError"]


def test_a_parser_that_one_command_calls_adds_nothing_to_the_others(explore):
    source = """
        import argparse, optparse
        def main():
            parser = argparse.ArgumentParser()
            commands = parser.add_subparsers(dest="command", required=True)
            for name in "show", "install": commands.add_parser(name).add_argument("--all")
            if parser.parse_args().command == "install":
                other = optparse.OptionParser()
                other.add_option("--proxy")
                other.parse_args()
    """
    options = explore(source, runs=60)["options"]
    assert [command for command, flags in options.items() if "--proxy" in flags] == ["install"]
