"""compare() against the tools that the bundled grammars describe, where they are installed."""

import functools
import re
import shutil
import subprocess

import pytest

import toolgrammar
from argvfuzz.execute import sandbox
from argvfuzz.toolhelp.comparison import compare, help_of
from toolgrammar import library

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))

# Their help misstates a flag or leaves many out, and their manual puts that right.
NEED_A_MANUAL = ("bash", "curl", "file", "find", "ps", "unzip", "wget", "xargs", "xxd")


def differences(grammar):
    """Skips unless the installed tool is the one that the grammar describes."""
    program = grammar.program
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    if program in NEED_A_MANUAL and not has_manual(program):
        pytest.skip(f"the manual page of {program} is not installed")
    described, installed = grammar.schema.describes, version_of(program)
    if re.search(r"\d+([.-]\d+)+", described).group() not in installed:
        pytest.skip(f"the grammar describes {described}, not {installed or 'an unknown version'}")
    return compare(grammar).differences


@functools.cache
def version_of(program):
    with help_of(program) as (_, source):
        return source.version()


def has_manual(program):
    man = shutil.which("man")
    return man and b".1" in subprocess.run([man, "-w", program], capture_output=True).stdout


@pytest.mark.parametrize("name", library.bundled_names())
def test_a_bundled_grammar_is_clean(name):
    assert differences(toolgrammar.load(name)) == []


@pytest.mark.parametrize(
    ("name", "true", "planted", "expected"),
    [
        ("rm", "[-d, --dir]", "[-d, --dir, --shred]", "--shred is in the grammar"),
        ("rm", "[-d, --dir]", "[-d, -z, --dir]", "-z is in the grammar"),
        ("rm", "[-v, --verbose]", "-v", "reads --v as --version, but to the tool it is ambiguous"),
        ("sed", "value: optional", "value: required", "--in-place has"),
        ("wget", "--tries], value: required", "--tries], value: optional", "--tries has"),
        ("tar", "--remove-files,", "--delete-files,", "lacks --remove-files"),
        ("find", "{flag: -delete,", "{flag: -delete, value: required,", "-delete has value"),
        ("find", "arity: 2, ", "", '"-fprintf FILE FORMAT"'),
        ("find", "{flag: -empty}", "{flag: [-empty, -vacant]}", "-vacant is in the grammar"),
    ],
)
def test_a_planted_difference_is_found(name, true, planted, expected, tmp_path):
    text = library.locate(name).read_text()
    assert true in text
    copy = tmp_path / f"{name}.grammar.yaml"
    copy.write_text(text.replace(true, planted))
    assert expected in "\n".join(differences(toolgrammar.load(copy)))


GIT = """
format: 2
version: 1
name: git
program: git
describes: git 2.39.5
syntax: {abbreviations: true}
shell:
  commit:
    usage: git commit [options]
    options:
      amend: {flag: --amend, value: required}
      allow_empty: {flag: --allow-empty-message}
      mirror: {flag: --mirror}
  log:
    usage: git log [options]
    options:
      oneline: {flag: --oneline}
      sideways: {flag: --sideways}
"""


def test_git_is_held_to_its_completion_helper(tmp_path):
    path = tmp_path / "git.grammar.yaml"
    path.write_text(GIT)
    found = "\n".join(differences(toolgrammar.load(path)))
    assert "git commit: --amend has value: required" in found
    assert "git commit: --mirror is in the grammar" in found
    assert re.search(r"git commit: the grammar lacks .*--allow-empty,.*--no-amend", found)
    assert "git commit: the grammar reads --al as --allow-empty-message" in found
    assert "git log: --sideways is in the grammar" in found
    assert "--oneline" not in found
