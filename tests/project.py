"""Runs the `argvfuzz` command in a throwaway folder."""

import importlib.util
import json
import subprocess
import sys
import textwrap
import time

import pytest

from argvfuzz.execute import sandbox

COMMAND = [sys.executable, "-P", "-m", "argvfuzz"]

needs_atheris = pytest.mark.skipif(
    importlib.util.find_spec("atheris") is None, reason="Atheris is not installed"
)
needs_sandbox = pytest.mark.skipif(bool(sandbox.unavailable()), reason=str(sandbox.unavailable()))

VAULT = """\
format: 1
version: 1
name: vault
program: vault
effects: {overwrite: Replaces an item}
global:
  options:
    store: {flag: [-s, --store], value: required}
shell:
  put:
    usage: vault [global options] put [options] [<items>...]
    options:
      replace: {flag: [-r, --replace], adds: [overwrite]}
      quiet: {flag: [-q, --quiet]}
      note: {flag: [-m, --note], value: required}
  list:
    usage: vault [global options] list
"""

_PARSER = """\
import ctypes, os, toolgrammar

def make(grammar_file):
    grammar = toolgrammar.load(grammar_file)

    def parse(args):
        reading = grammar.parse(args).as_dict()
        fields = reading["fields"]
{fault}
        return reading

    return parse
"""


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def plant(self, fault):
        """Write a parser of the vault grammar that runs `fault`; return the words that name it."""
        self.write("vault.grammar.yaml", VAULT)
        body = textwrap.indent(textwrap.dedent(fault), " " * 8)
        self.write("parser.py", _PARSER.format(fault=body))
        return ["vault.grammar.yaml", "--parser", "parser:make"]

    def run(self, *words, **options):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=280,
            **options,
        )
        assert 'Traceback (most recent call last):\n  File "<frozen runpy>' not in done.stderr
        return done

    def fuzz(self, *words, **options):
        """The JSON of a run, with its exit status checked."""
        done = self.run("run", "--json", "--seed=1", *words, **options)
        assert done.returncode in (0, 1), done.stderr
        result = json.loads(done.stdout)
        assert done.returncode == bool(result["findings"])
        return result

    def start(self, *words):
        return subprocess.Popen(
            [*COMMAND, *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def records(self):
        return sorted(self.folder.glob("crashes/*/*.json"))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
