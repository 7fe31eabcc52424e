"""Each program fails only after it has been given what it demands."""

import shutil

import pytest

DEMANDS = {
    "a repository": """
        import argparse, subprocess, sys
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--all", action="store_true")
            options = parser.parse_args()
            listed = subprocess.run(["git", "ls-tree", "HEAD"], capture_output=True)
            if listed.returncode: sys.exit("error: git failed")
            if options.all and listed.stdout: raise LookupError
    """,
    "answers": """
        import argparse, click
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--force", action="store_true")
            options = parser.parse_args()
            try:
                click.prompt("Licence", type=click.Choice(["mit", "gpl"]))
                click.prompt("Port", type=int)
                click.confirm("Is that right?", abort=True)
            except (click.Abort, UnicodeError):
                return 1
            if options.force: raise LookupError
    """,
    "a value with parts": """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--peer", default="")
            user, _, host = str(parser.parse_args().peer).partition("@")
            if user == "deploy" and host.endswith(".lan"): raise LookupError
    """,
    "what a first run saves": """
        import argparse, os, sys
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--show", action="store_true")
            parser.add_argument("--as", dest="form", choices=[*"abcdefghijklmnop", "tree"])
            options = parser.parse_args()
            if not os.path.exists("settings"):
                print("Name: ", end="")
                if not (name := sys.stdin.buffer.readline()): return 1
                text = f"{hash((1, 2))} {name!r}"
                with open("settings", "w") as file: file.write(text)
                return
            with open("settings", "rb") as file: is_own = str(hash((1, 2))).encode() in file.read()
            if is_own and options.show:
                if options.form == "tree": raise LookupError
    """,
    "a valid configuration": """
        import argparse, json, sys
        SCHEMA = {"sites": [{"root": str, "port": int}], "version": int}
        def check(value, schema):
            kind = schema if isinstance(schema, type) else type(schema)
            if not isinstance(value, kind): sys.exit(f"expected {kind.__name__}")
            for key in schema if kind is dict else ():
                if key not in value: sys.exit(f"{key} is missing")
                check(value[key], schema[key])
            for item in value if kind is list else ():
                check(item, schema[0])
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--level", choices=["low", "high"])
            options = parser.parse_args()
            try:
                with open("tool.json") as file: config = json.load(file)
            except (OSError, ValueError, RecursionError):
                sys.exit("tool.json can't be read")
            check(config, SCHEMA)
            if options.level == "high" and config["sites"]: raise LookupError
    """,
    "a file, and then another operand": """
        import argparse, os, sys
        def step(number):
            if number: step(number - 1)
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--level", choices=[*"abcdefghijklmnop", "high"])
            parser.add_argument("path")
            options = parser.parse_args()
            if not os.path.exists("tool.toml"): sys.exit("no project")
            step(1)
            if not os.path.isdir(options.path): sys.exit("no folder")
            for _ in os.listdir(options.path):
                if {"high": 1}.get(str(options.level)[::-1][::-1]): raise LookupError
    """,
    "two records that an option names": """
        import argparse, json, sys
        def main():
            parser = argparse.ArgumentParser(description="Merges JSON records.")
            parser.add_argument("--add", action="append", default=[], metavar="FILE")
            sizes = {}
            for path in parser.parse_args().add:
                try:
                    with open(path) as file: record = json.load(file)
                    if record["schema"] != "v7": sys.exit("wrong schema")
                    name, size = str(record["title"]), record["size"] + 0
                except (KeyError, TypeError, ValueError, OSError, RecursionError) as error:
                    sys.exit(f"bad record: {error}")
                if sizes.setdefault(name, size) - size: raise LookupError
    """,
    "two documents that a child reads": """
        import argparse, subprocess, sys
        def main():
            parser = argparse.ArgumentParser(description="Compares XML documents.")
            for name in ("old_file", "new_file"): parser.add_argument(name)
            options = parser.parse_args()
            texts = [
                subprocess.run(["head", "-c999", "--", it], capture_output=True).stdout
                for it in (options.old_file, options.new_file) if it.isprintable()
            ]
            if not all(b"<?xml" in it for it in texts): sys.exit("no XML")
            for text in texts:
                if text.endswith(b"\\r\\n"): raise LookupError
    """,
}


@pytest.mark.parametrize("demand", DEMANDS)
def test_what_is_demanded_is_given_and_kept_while_options_vary(explore, demand):
    if demand == "a repository" and not shutil.which("git"):
        pytest.skip("git is not installed")
    [failure] = explore(DEMANDS[demand], runs=500)["failures"]
    assert failure["exception"] == "LookupError"


def test_no_file_is_put_in_the_place_of_a_folder(explore):
    source = """
        import argparse, os
        def main():
            argparse.ArgumentParser().parse_args()
            os.makedirs(os.path.expanduser("~/.cache/tool/db"), exist_ok=True)
    """
    assert explore(source, runs=60)["failures"] == []
