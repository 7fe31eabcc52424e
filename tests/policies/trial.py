"""Opens a policy in this process, and fuzzes it without libFuzzer."""

import atexit
import functools
import shutil
import sys
import tempfile
import types
import zlib
from unittest import mock

import pytest

from argvfuzz.execute import bash
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.mutator import ArgvMutator
from argvfuzz.observe.instruments import Instruments
from argvfuzz.oracles.policy import judge  # noqa: F401 (before Bash is patched)
from argvfuzz.rng import Rng
from argvfuzz.targets.spec import Spec

needs_bash = pytest.mark.skipif(bool(bash.unavailable()), reason=bash.unavailable() or "")


class Fuzzing(Instruments):
    fuzzing = searching = True


@functools.cache
def _scratch():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@functools.cache
def _bash():
    """One for all tests, since each has a sandbox of its own."""
    shell = bash.Bash(_scratch(), ["git", "rm", "ls"], bash.WRAPPERS - {"find"})
    atexit.register(shell.close)
    return shell


def target(grammar, allow, *forbid, fuzzing=False, **settings):
    """`grammar` may be several, and `allow` None if the settings name the policy."""
    if allow is not None:
        module = sys.modules["policy_on_trial"] = types.ModuleType("policy_on_trial")
        module.allow, module.__file__ = allow, getattr(allow, "__globals__", {}).get("__file__")
        settings["policy"] = "policy_on_trial:allow"
    subject = {"grammars": grammar} if isinstance(grammar, tuple) else {"grammar": str(grammar)}
    kind = Spec(**subject, forbid=forbid, **{"timeout": 60.0} | settings).kind
    shell = _bash() if kind.shell else None
    with (
        mock.patch.dict("os.environ"),
        mock.patch.object(tempfile, "tempdir", tempfile.tempdir),
        mock.patch.object(bash, "Bash", return_value=shell),
    ):
        return kind.open(Fuzzing() if fuzzing else Instruments(), _scratch())


def places(policy, line):
    return [failure.place for failure in policy.failures(Input(line.split()))]


def fuzz(policy, inputs, until=None):
    """The first failure of each place. A replay of its line has to give it again."""
    mutator, found = ArgvMutator(policy.vocabulary(), Rng(1)), {}
    for _ in range(inputs):
        given = policy.suggestion() or Input(mutator.generate())
        if failure := policy.sample(given, zlib.crc32(ascii(given).encode())):
            found.setdefault(failure.place, failure)
        if until in found:
            break
    for failure in found.values():
        again = policy.failures(failure.shown_by(Input([])))
        assert failure.identity in [it.identity for it in again], failure
    return found
