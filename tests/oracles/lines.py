"""The grammars that the oracles are tried on, and random lines for them."""

import functools
import zlib
from pathlib import Path

from argvfuzz.inputs.codec import encode
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.observe.instruments import Instruments
from argvfuzz.rng import Rng
from argvfuzz.targets.spec import Spec
from toolgrammar.library import bundled_names

ROOT = Path(__file__).resolve().parents[2]
SMALL = {
    path.name.partition(".")[0]: str(path)
    for path in sorted(ROOT.glob("tests/grammars/*.grammar.yaml"))
}
OWN = {name: name for name in bundled_names()} | SMALL
CONFORMANCE = {
    f"{path.parent.name}/{path.name.partition('.')[0]}": str(path)
    for folder in ("valid", "corpus")
    for path in sorted(ROOT.parent.glob(f"shared/conformance/{folder}/*.grammar.toml"))
}
GRAMMARS = OWN | CONFORMANCE


@functools.cache
def sound_target(name):
    return Spec(grammar=GRAMMARS[name]).kind.open(Instruments(), "")


def random_lines(vocabulary, seed, count):
    mutator = ArgvMutator(vocabulary, Rng(seed))
    argv = []
    for _ in range(count):
        argv = mutator.mutate(argv)
        yield argv


def salt(argv):
    return zlib.crc32(encode(argv))
