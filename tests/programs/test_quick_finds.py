"""Faults that a short run has to reach, however much else there is to try."""

from importlib import metadata

from argvfuzz.execute.python.shortcuts import SHORTCUTS


def test_each_file_that_is_looked_for_soon_gets_bad_contents(explore):
    source = """
        import argparse, configparser, os
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("file", type=argparse.FileType(errors="replace"))
            words = parser.parse_args().file.read().split()
            for name in "a.ini", "b.ini", "c.ini", "d.ini", "e.ini":
                try:
                    configparser.ConfigParser().read(name)
                except configparser.Error:
                    pass
                except UnicodeError:
                    if name == "e.ini": raise
    """
    [failure] = explore(source, runs=200)["failures"]
    assert failure["exception"] == "UnicodeDecodeError"


def test_a_line_that_breaks_is_built_on_before_one_that_is_rejected(explore):
    source = """
        import argparse, json, sys
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("old", type=argparse.FileType())
            parser.add_argument("new", type=argparse.FileType(), nargs="?", default=sys.stdin)
            parser.add_argument("--level", choices=["low", "high"])
            options = parser.parse_args()
            documents = json.load(options.old), json.load(options.new)
            if options.level == "high" and all(documents): raise LookupError
    """
    found = explore(source, runs=400, findings=9)["failures"]
    assert "LookupError" in [it["exception"] for it in found]


def test_packages_are_looked_up_again_on_another_import_path(tmp_path, monkeypatch):
    [version] = [it for owner, name, it in SHORTCUTS if (owner, name) == (metadata, "version")]
    seen = []
    for number in "1", "2":
        (folder := tmp_path / number / "tool.dist-info").mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: tool\nVersion: {number}\n")
        monkeypatch.syspath_prepend(folder.parent)
        seen.append(version("tool"))
    (folder / "METADATA").unlink()
    assert [*seen, version("tool")] == ["1", "2", "2"]
