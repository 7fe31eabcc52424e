"""Grammars that are written out for one test."""

import pytest

from toolgrammar import GrammarError, load

HEAD = "format: {}\nversion: 1\nname: t\nprogram: t\neffects: {{a: A, b: B}}\n"


def write(folder, body, format=2, name="t"):
    """A grammar file whose `body` begins on line 6."""
    path = folder / f"{name}.grammar.yaml"
    path.write_text(HEAD.format(format).replace(": t\n", f": {name}\n") + body, encoding="utf-8")
    return path


def action(keys="", usage="t go [options] [<x>...]"):
    return f"shell: {{go: {{usage: '{usage}', {keys}}}}}\n"


def option(keys):
    return action(f"options: {{o: {{{keys}}}}}")


def problems(path, reader=load):
    """The file's errors, without its path."""
    with pytest.raises(GrammarError) as caught:
        reader(path)
    lines = str(caught.value).splitlines()
    assert all(line.startswith(f"{path}:") for line in lines)
    return [line.removeprefix(f"{path}:") for line in lines]
