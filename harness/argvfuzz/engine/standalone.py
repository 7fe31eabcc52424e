"""A target as an ordinary libFuzzer program: it takes libFuzzer's flags, and crashes on a failure.

python -m argvfuzz.engine.standalone --target=git [-flag=value...] [CORPUS_DIR... | FILE...]
"""

import hashlib
import json
import math
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from types import FunctionType
from typing import Any, NoReturn

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.targets.spec import Spec

_USAGE = "Usage: python -m argvfuzz.engine.standalone --target=TARGET [LIBFUZZER_ARGUMENT...]"
_TIMEOUTS = 4  # A hang is cut short once or twice, and then gets the whole time-out.
_OUTPUT_FLAGS = {"artifact_prefix", "exact_artifact_path", "features_dir", "merge_control_file"}


class FailureFound(Exception):
    """libFuzzer saves the input when this reaches it."""


def fuzz(settings: str, project: str, argv: Sequence[str]) -> NoReturn:
    """Fuzz the target that `settings`, the JSON of a Spec, names. `argv[0]` is an executable."""
    compiled.activate()
    from argvfuzz.engine.feedback import FuzzingInstruments
    from argvfuzz.engine.flags import Flags, paths_in
    from argvfuzz.engine.shared_stats import private_row
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.inputs.input import Input
    from argvfuzz.inputs.quoting import input_lines, printable
    from argvfuzz.observe.failure import TIMEOUT, Failure
    from argvfuzz.targets.opening import open_target

    if Flags.among(argv).delegate():
        from argvfuzz.engine.fuzzing import start_children

        start_children(argv)

    def crash(given: Input, failure: Failure) -> None:
        if failure.check == TIMEOUT and not loop.thorough:
            # The search cuts a slow input short. It is a hang only if it outlasts the time-out.
            if not (again := target.failures(given)):
                return
            failure = again[0]
        if failure.preexisting:
            return
        failure = Failure.from_json(secrets.hide_in(failure.as_json()))
        line = "; ".join(input_lines(program, failure.shown_by(given)))
        # ClusterFuzz tells crashes apart by the names of the three innermost frames that it reads,
        # so those are named after the failure, and the target's own frames come before the report.
        print(printable(failure.traceback or failure.message), file=sys.stderr, flush=True)
        headline = failure.message.partition("\n")[0]
        error = FailureFound(printable(f"{failure.check}: {line}\n{headline}"))
        names = frame_names(failure.identity)
        outer, *inner = (
            FunctionType(_descend.__code__.replace(co_name=it), {}) for it in names[::-1]
        )
        outer(inner, error)

    spec = Spec.from_json(json.loads(settings), project)
    writable: list[str] = []
    secrets = spec.secrets
    if secrets or (secrets.files and secrets.files.watches):
        argv = [*argv, "-use_cmp=0"]  # libFuzzer prints the words that it learns from comparisons.
    if spec.kind.foreign:
        argv, writable = _confined_paths(_with_own_flags(argv, spec))
    paths = [word for word in argv[1:] if not word.startswith("-")]
    row = private_row()
    scratch = tempfile.mkdtemp(prefix="argvfuzz-")
    target = open_target(spec, FuzzingInstruments(row), scratch, writable, paths_in(argv))
    from argvfuzz.engine import fuzzing

    loop = fuzzing.make_loop(spec, target, crash, private_row(), row)
    program = target.vocabulary().program
    if paths and all(os.path.isfile(path) for path in paths):
        loop.thorough = True
        for path in paths:
            with open(path, "rb") as file:
                print(*input_lines(program, decode_input(file.read())), sep="\n", flush=True)
    fuzzing.fuzz(argv, loop, secrets)


def frame_names(identity: tuple[str, str]) -> list[str]:
    """Three, the innermost first.

    ClusterFuzz takes two crashes for one if two of their frames are equal, or their names are on
    average four fifths alike. So each begins with a hash, and only the first has words.
    """
    digest = hashlib.sha256(ascii(tuple(identity)).encode()).hexdigest()
    words = re.sub(r"\W+", "_", "_".join(identity), flags=re.ASCII)
    return [f"f{digest[:8]}_{words}", f"f{digest[8:36]}", f"f{digest[36:]}"]


def _descend(inner: Any, error: Exception) -> None:
    if not inner:
        raise error
    inner[0](inner[1:], error)


def _with_own_flags(argv: Sequence[str], spec: Spec) -> list[str]:
    """libFuzzer's timer must not end an input before the target's own time-out has.

    ClusterFuzzLite would drop that artifact, and a hang would not say where it is.
    """
    from argvfuzz.engine.flags import Flags

    given, kind = Flags.among(argv), spec.kind
    own = Flags({name: it for name, it in kind.libfuzzer_flags.items() if name not in given})
    if given.number("timeout") > 0:
        least = Flags(kind.libfuzzer_flags).number("timeout") or _TIMEOUTS * kind.input_seconds
        own["timeout"] = str(max(given.number("timeout"), math.ceil(least)))
    return [*argv, *own.words()]


def _confined_paths(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """The arguments with absolute paths, as a target may change folder; and where they write.

    Artifacts go to a folder of their own unless told otherwise, to keep the current one read-only.
    """
    from argvfuzz.engine.flags import Flags

    flags = Flags.among(argv)
    paths = [os.path.abspath(word) for word in argv[1:] if not word.startswith("-")]
    replaying = paths and all(map(os.path.isfile, paths))
    if not replaying and "artifact_prefix" not in flags and "exact_artifact_path" not in flags:
        os.makedirs("artifacts", exist_ok=True)
        flags["artifact_prefix"] = "artifacts/"
    writable = paths[:1] if paths and os.path.isdir(paths[0]) else []
    for name in flags.keys() & _OUTPUT_FLAGS:
        flags[name] = os.path.join(os.getcwd(), flags[name])
        writable.append(flags[name] if name == "features_dir" else os.path.dirname(flags[name]))
    return [argv[0], *flags.words(), *paths], writable


def _relaunch(spec: Spec, wanted: str, words: list[str]) -> NoReturn:
    """Start again through an executable, which `-fork` needs, and with nothing imported."""
    from argvfuzz.engine.builds import choose
    from argvfuzz.engine.launcher import LAUNCHER, run_folder, write_launcher
    from argvfuzz.execute.processes import python_module
    from argvfuzz.execute.variables import inherited

    build = choose(spec, wanted, False, lambda notice: print(notice, file=sys.stderr))
    folder, lock = run_folder()
    os.set_inheritable(lock, True)
    launcher = folder / LAUNCHER
    own = [f"--settings={json.dumps(spec.as_json('/'))}", f"--launcher={launcher}"]
    command = [*python_module("argvfuzz.engine.standalone"), *own]
    environment = {"TMPDIR": str(folder), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    write_launcher(launcher, command, environment | build.environment())
    os.execve(launcher, [str(launcher), *words], inherited() | spec.variables())


def main(*words: str) -> NoReturn:
    # libFuzzer leaves flags with two dashes to the program.
    own = dict(word[2:].partition("=")[::2] for word in words if word.startswith("--"))
    rest = [word for word in words if not word.startswith("--")]
    if "settings" in own:
        fuzz(own["settings"], "/", [own["launcher"], *rest])
    spec = _target(own)
    if spec.kind.only_confined:
        from argvfuzz.execute.sandbox import unavailable

        if reason := unavailable() if spec.sandbox else "it can't go with --no-sandbox":
            raise UserError(f"{spec.name} runs only in the sandbox, and {reason}.")
    elif own.get("sandbox") == "if-possible" and spec.sandbox and spec.kind.foreign:
        from argvfuzz.execute.sandbox import unavailable

        if reason := unavailable():
            print(f"WARNING: the target runs unconfined: {reason}.", file=sys.stderr)
            spec = spec.replace(sandbox=False)
    _relaunch(spec, own.get("build", "python"), rest)


def _target(own: dict[str, str]) -> Spec:
    """Exported fuzzers pass --exported and --root, so every later release has to take them."""
    from argvfuzz.targets.naming import resolve

    if "exported" in own:
        spec = Spec.from_json(json.loads(own["exported"]), own.get("root", "."))
    elif own.get("target"):
        spec = resolve(own["target"])
    else:
        raise UserError(_USAGE)
    return spec.replace(sandbox=False) if "no-sandbox" in own else spec


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
