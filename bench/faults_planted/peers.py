"""Plain Atheris and Hypothesis, each in a process that ends at the first misread line.

Arguments: the peer, a grammar file, a seed and CPU seconds. `planted.py` is in the current folder.
The seconds that a hit took are printed; a miss prints nothing.
"""

import importlib
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import toolgrammar
from argvfuzz.execute.python.parser import reading_from
from argvfuzz.inputs.codec import decode
from argvfuzz.model.reading import snapshot
from argvfuzz.syntax.grammar.examples import patterns
from toolgrammar.patterns import literal_parts
from toolgrammar.schema import Schema

Compare = Callable[[list[str]], None]


def words_of(schema: Schema) -> list[str]:
    options = [*schema.globals.options, *(o for it in schema.actions for o in it.table.options)]
    fields = [*options, *(slot for it in schema.actions for slot in it.slots)]
    words = ["--", "-", "=", "+", "true", "false"]
    words += [word for it in schema.actions for spelling in it.spellings for word in spelling]
    words += [flag for option in options for flag in option.flags]
    words += [part for it in fields for pattern in patterns(it) for part in literal_parts(pattern)]
    return sorted(set(filter(None, words)))


def comparison(grammar: toolgrammar.Grammar, seconds: float) -> Compare:
    """What `--parser` compares. The clock starts with the first line."""
    parse = importlib.import_module("planted").make(str(grammar.path))
    start = 0.0

    def compare(argv: list[str]) -> None:
        nonlocal start
        if not start:
            start = time.process_time()
            signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            agrees = reading_from(parse(argv.copy())).same(snapshot(grammar.parse(argv)))
        except Exception:
            agrees = False
        if not agrees:
            print(time.process_time() - start, flush=True)
            os._exit(0)

    return compare


def with_atheris(grammar: toolgrammar.Grammar, seed: int, seconds: float) -> None:
    import atheris

    with atheris.instrument_imports(include=["planted"]):
        importlib.import_module("planted")
    compare = comparison(grammar, seconds)
    entries = [word.encode() + end for word in words_of(grammar.schema) for end in (b"", b"\0")]
    lines = ['"' + "".join(f"\\x{byte:02x}" for byte in entry) + '"\n' for entry in entries]
    Path("words.dict").write_text("".join(lines))
    atheris.Setup(["peer", f"-seed={seed}", "-dict=words.dict"], lambda it: compare(decode(it)))
    atheris.Fuzz()


def with_hypothesis(grammar: toolgrammar.Grammar, seed: int, seconds: float) -> None:
    import hypothesis
    from hypothesis import strategies

    compare = comparison(grammar, seconds)
    word = strategies.sampled_from(words_of(grammar.schema))
    text = strategies.text(strategies.characters(codec="utf-8", exclude_characters="\0"))

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.lists(word | text))
    def test(argv: list[str]) -> None:
        compare(argv)

    test()


PEERS = {"atheris": with_atheris, "hypothesis": with_hypothesis}

if __name__ == "__main__":
    peer, grammar_file, seed, seconds = sys.argv[1:]
    sys.path.insert(0, os.getcwd())
    PEERS[peer](toolgrammar.load(grammar_file), int(seed), float(seconds))
