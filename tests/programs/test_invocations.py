"""An input's files, stdin, variables and earlier commands reach the program, and no later input."""

import pytest

from argvfuzz.errors import UserError
from argvfuzz.execute import samples
from argvfuzz.inputs.input import Input
from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker

TELLING = """
    import os, sys
    AT_IMPORT, CALLS = os.environ.get("EARLY"), []
    def main():
        CALLS.append(1)
        if sys.argv[1] == "save":
            return open("saved", "w").write(sys.argv[2]) and 0
        raise LookupError(eval(sys.argv[1]))
"""


def test_each_part_reaches_the_program_and_is_gone_afterwards(write, tmp_path):
    (tmp_path / "given" / "deep").mkdir(parents=True)
    (tmp_path / "given" / "deep" / "a").write_text("sample")
    home = "open(os.path.expanduser('~/.rc')).read()"
    cases = [
        (Input(["open('a/b').read()"], {"a/b": b"text"}), "text"),
        (Input(["os.path.exists('a')"]), "False"),
        (Input([home], {"~/.rc": b"home"}), "home"),
        (Input(["open('deep/a').read()"], {"deep/a": b"over"}), "over"),
        (Input(["open('deep/a', 'a').write('x')"]), "1"),
        (Input(["open('deep/a').read()"]), "sample"),
        (Input(["input()"], stdin=b"one\ntwo\n"), "one"),
        (Input(["len(sys.stdin.read())"]), "0"),
        (Input(["os.read(0, 9)"], stdin=b"raw"), "b'raw'"),
        (Input(["os.environ['LATE'] + AT_IMPORT"], env={"LATE": "a", "EARLY": "b"}), "ab"),
        (Input(["os.getenv('LATE'), AT_IMPORT"]), "(None, None)"),
        (Input(["open('saved').read(), CALLS"], before=[["save", "it"]]), "('it', [1])"),
        (Input(["os.path.exists('saved')"]), "False"),
    ]
    with Checker(write(TELLING, samples=(str(tmp_path / "given"),))) as checker:
        said = [checker.failures(given, timeout=60)[0].message for given, _ in cases]
    assert said == [f"LookupError: {text}" for _, text in cases]
    assert (tmp_path / "given" / "deep" / "a").read_text() == "sample"


def test_samples_are_files_and_the_contents_of_folders(tmp_path):
    (tmp_path / "in" / "empty").mkdir(parents=True)
    (tmp_path / "in" / "a").write_text("a")
    (tmp_path / "secret").write_text("s")
    (tmp_path / "in" / "link").symlink_to("../secret")
    (tmp_path / "b").write_text("b")
    found = samples.load_samples([str(tmp_path / "in"), str(tmp_path / "b")])
    assert (found.files, found.folders) == ({"a": b"a", "b": b"b"}, ["empty"])


def test_missing_or_large_samples_are_refused(tmp_path):
    with pytest.raises(UserError, match="gone: this sample can't be read"):
        samples.load_samples([str(tmp_path / "gone")])
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(1 << 40)
    with pytest.raises(UserError, match="huge: the samples are more than 16 MB"):
        samples.load_samples([str(tmp_path / "huge")])


def test_the_project_gives_options_to_all_targets_or_to_one(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "pyproject.toml").write_text(
        '[tool.argvfuzz]\nsamples = "data"\nonly = ["build"]\n'
        '[tool.argvfuzz.skip]\n"*" = ["serve"]\n"a:main" = ["--watch"]\n"b:main" = ["-x"]\n'
    )
    spec = resolve("a:main", Spec(folder=str(tmp_path), skip=("-y",), only=("new",)))
    stored = spec.as_json(str(tmp_path))
    assert (stored["samples"], stored["only"]) == (["data"], ["new"])
    assert stored["skip"] == ["serve", "--watch", "-y"]


def test_a_program_that_registers_with_a_library_survives_a_fresh_start(write, tmp_path):
    (tmp_path / "site" / "a.dist-info").mkdir(parents=True)
    (tmp_path / "site" / "registry.py").write_text("CHECKS = []")
    source = """
        import registry
        registry.CHECKS.append(1)
        def main(): assert registry.CHECKS == [1]
    """
    with Checker(write(source, path=(str(tmp_path / "site"),))) as checker:
        assert [checker.failures(Input(["a"]), timeout=60) for _ in range(3)] == [[]] * 3
