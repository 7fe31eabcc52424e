"""What an exported fuzzer starts from: its seed corpus and its dictionary."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from argvfuzz.export.archive import zipped
from argvfuzz.export.packing import local_path_in
from argvfuzz.inputs.codec import decode_input, encode, encode_input
from argvfuzz.inputs.input import Input
from argvfuzz.store.corpora import cases_of
from argvfuzz.store.state import stored_inputs, working_corpus
from argvfuzz.targets.spec import Spec
from argvfuzz.triage.checker import Checker

_CHECKING_SECONDS = 20.0
_LONGEST_ENTRY = 64  # libFuzzer's limit.
_HIDDEN = "****"  # What is left of a secret.
_SCRATCH = "/argvfuzz-"  # Begins the name of each run's temporary folder.


def seed_corpus(spec: Spec, project: Path, seeds: list[list[str]]) -> bytes:
    """The working corpus and the target's own seeds, as a zip file."""
    working = stored_inputs(working_corpus(project, spec))
    inputs = [Input([]), *map(decode_input, working), *map(Input, seeds)]
    inputs += cases_of(spec, project) if spec.kind.foreign else []
    inputs = [given for given in inputs if all(_travels(word, spec) for word in given.texts())]
    passing = _passing(spec, inputs) if spec.kind.foreign else inputs
    return zipped({hashlib.sha1(data).hexdigest(): data for data in map(encode_input, passing)})


def _passing(spec: Spec, inputs: list[Input]) -> Iterator[Input]:
    """A seed that fails would end every session at its start. Those not tried in time stay out."""
    deadline = time.monotonic() + _CHECKING_SECONDS
    with Checker(spec) as checker:
        for given in inputs:
            if time.monotonic() < deadline and not checker.failures(given):
                yield given


def dictionary(spec: Spec, words: Iterable[str]) -> bytes:
    entries = (encode([word])[:-1] for word in ("--", *words) if _travels(word, spec))
    fitting = sorted({entry for entry in entries if 0 < len(entry) <= _LONGEST_ENTRY})
    return "".join(f'"{"".join(map(_escape, entry))}"\n' for entry in fitting).encode()


def _escape(byte: int) -> str:
    return chr(byte) if 0x20 <= byte < 0x7F and chr(byte) not in '"\\' else f"\\x{byte:02x}"


def _travels(word: str, spec: Spec) -> bool:
    """Whether a word can be an argument, and says nothing of this machine."""
    try:
        data = encode([word])
    except UnicodeEncodeError:
        return False
    return not (
        _HIDDEN in word
        or _SCRATCH in word
        or local_path_in(word + "/", spec)
        or spec.secrets.are_in(data)
    )
