"""Run the grammar format's public test files: python scripts/conformance.py FOLDER"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from toolgrammar import GrammarError, load
from toolgrammar.corpus import grammar_for, load_corpus, mismatch
from toolgrammar.library import grammars_in


def load_error(path: Path) -> str | None:
    try:
        load(path)
    except GrammarError as error:
        return str(error)
    return None


def case_results(path: Path) -> Iterator[str | None]:
    grammar_path = grammar_for(path)
    if grammar_path is None:
        yield f"{path}: no grammar has this name"
        return
    try:
        grammar, corpus = load(grammar_path), load_corpus(path)
    except GrammarError as error:
        yield str(error)
        return
    for case in corpus.cases:
        difference = mismatch(case, grammar)
        yield difference and f"{path}:{case.line}: {difference}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds valid/, invalid/ and corpus/")
    folder = parser.parse_args().folder
    groups = {
        "valid grammars load": [load_error(p) for p in grammars_in(folder / "valid").values()],
        "invalid grammars are refused": [
            None if load_error(path) else f"{path}: loads, but is invalid"
            for path in grammars_in(folder / "invalid").values()
        ],
        "cases are read as expected": [
            result
            for path in sorted(folder.glob("corpus/*.corpus.*"))
            for result in case_results(path)
        ],
    }
    if not all(groups.values()):
        parser.error(f"{folder} lacks files in valid/, invalid/ or corpus/")
    passed = failed = 0
    for title, results in groups.items():
        failures = [result for result in results if result]
        print(*failures, f"{len(results) - len(failures)} of {len(results)} {title}", sep="\n")
        passed += len(results) - len(failures)
        failed += len(failures)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
