"""Opens a policy in this process, and fuzzes it without libFuzzer."""

import sys
import tempfile
import types
import zlib

from argvfuzz.generate.mutator import Mutator
from argvfuzz.inputs.input import Input
from argvfuzz.observe.instruments import Instruments
from argvfuzz.rng import Rng
from argvfuzz.targets.spec import Spec


class Fuzzing(Instruments):
    fuzzing = True


def target(grammar, allow, *forbid, fuzzing=False, **settings):
    module = sys.modules["policy_on_trial"] = types.ModuleType("policy_on_trial")
    module.allow, module.__file__ = allow, getattr(allow, "__globals__", {}).get("__file__")
    spec = Spec(grammar=str(grammar), policy="policy_on_trial:allow", forbid=forbid, **settings)
    return spec.kind.open(Fuzzing() if fuzzing else Instruments(), tempfile.gettempdir())


def places(policy, line):
    return [failure.place for failure in policy.failures(Input(line.split()))]


def fuzz(policy, inputs):
    """The first failure of each place. A replay of its line has to give it again."""
    mutator, found = Mutator(policy.vocabulary(), Rng(1)), {}
    for _ in range(inputs):
        argv = (policy.suggestion() or Input(mutator.generate())).argv
        if failure := policy.sample(Input(argv), zlib.crc32(ascii(argv).encode())):
            found.setdefault(failure.place, failure)
    for failure in found.values():
        assert failure.identity in [
            it.identity for it in policy.failures(Input(list(failure.argv)))
        ]
    return found
