import re

from tests.project import needs_atheris, needs_sandbox


@needs_atheris
@needs_sandbox
def test_a_run_finds_one_bug_once_with_its_shortest_line(project):
    project.write(
        "tool.py",
        """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--quiet", action="store_true")
            parser.add_argument("--parts", type=int, default=1)
            options = parser.parse_args()
            if not options.quiet:
                print("sharing")
            print(12 // options.parts)
        """,
    )
    result = project.fuzz("tool:main", "--runs=400")
    [finding] = result["findings"]
    assert (finding["exception"], finding["frame"]) == ("ZeroDivisionError", "tool.py:main")
    assert re.fullmatch(r"--p[a-z]*[= ]0", " ".join(finding["argv"]))
    # Only the program's probes, not the engine's one, can account for so many.
    assert result["coverage"]["edges"] > 50


def test_only_a_value_that_argparse_drops_excuses_a_failure(explore):
    source = """
        import argparse, sys
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--name", default="")
            parser.add_argument("rest", nargs="...")
            parser.parse_args().name.upper()
            assert sys.argv.count("--") < 2
    """
    report = explore(source, lines=[["--name=--"], ["--", "a", "--"]])
    assert [failure["exception"] for failure in report["failures"]] == ["AssertionError"]


@needs_atheris
@needs_sandbox
def test_a_run_with_chosen_commands_has_coverage_and_keeps_a_corpus(project):
    project.write(
        "tool.py",
        """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            commands = parser.add_subparsers(dest="command")
            commands.add_parser("drop")
            commands.add_parser("show").add_argument("--all", action="store_true")
            options = parser.parse_args()
            if options.command == "show" and options.all:
                print("all")
        """,
    )
    assert project.fuzz("tool:main", "--only=show", "--runs=100")["coverage"]["edges"] > 10
    kept = [it.read_bytes() for it in project.folder.glob(".argvfuzz/tool-main/corpus/*")]
    assert any(b"--all" in data for data in kept)


@needs_atheris
@needs_sandbox
def test_a_slowly_imported_program_that_writes_and_fails_keeps_its_worker(project):
    project.write(
        "tool.py",
        """
        import sys, time
        start = time.process_time()
        while time.process_time() < start + 0.04:
            pass
        def main():
            with open("out.bin", "wb") as file:
                file.write(bytes(100_000))
            if sys.argv[1:]:
                raise RuntimeError("no words, please")
        """,
    )
    result = project.fuzz("tool:main", "--runs=25")
    assert not [remark for remark in result["remarks"] if "argvfuzz itself" in remark]
