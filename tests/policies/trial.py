"""Opens a policy in this process, and fuzzes it without libFuzzer."""

import sys
import types
import zlib

from argvfuzz.generate.mutator import Mutator
from argvfuzz.observe.instruments import Instruments
from argvfuzz.rng import Rng
from argvfuzz.targets.kinds.policy import PolicyTarget
from argvfuzz.targets.spec import Spec


class Fuzzing(Instruments):
    fuzzing = True


def target(grammar, allow, *forbid, fuzzing=False, **settings):
    module = sys.modules["policy_on_trial"] = types.ModuleType("policy_on_trial")
    module.allow, module.__file__ = allow, getattr(allow, "__globals__", {}).get("__file__")
    spec = Spec(grammar=str(grammar), policy="policy_on_trial:allow", forbid=forbid, **settings)
    return PolicyTarget(spec, Fuzzing() if fuzzing else Instruments())


def places(policy, line):
    return [failure.place for failure in policy.failures(line.split())]


def fuzz(policy, inputs):
    """The first failure of each place. A replay of its line has to give it again."""
    mutator, found = Mutator(policy.vocabulary(), Rng(1)), {}
    for _ in range(inputs):
        argv = policy.suggestion()
        argv = mutator.generate() if argv is None else argv
        if failure := policy.sample(argv, zlib.crc32(ascii(argv).encode())):
            found.setdefault(failure.place, failure)
    for failure in found.values():
        assert failure.identity in [it.identity for it in policy.failures(list(failure.argv))]
    return found
