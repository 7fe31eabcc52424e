"""Keeps a Python program loaded under other hash seeds, to spare `varies` a start for each line."""

import os

from argvfuzz.errors import UserError
from argvfuzz.execute.limits import Limits
from argvfuzz.inputs.input import Input
from argvfuzz.observe.results import Result
from argvfuzz.targets.against.sides import RemoteSide
from argvfuzz.targets.spec import Spec


class Reseeded:
    """Make it before this process is confined. Nothing is loaded until it is first called."""

    def __init__(self, spec: Spec, scratch: str) -> None:
        self._ours = os.path.realpath(scratch)
        self._theirs = os.path.join(self._ours, "reseeded")
        self._side: RemoteSide | None = RemoteSide(spec.name, spec, self._theirs, fuzzing=False)

    def __call__(self, given: Input, limits: Limits, seed: int) -> Result | None:
        """As if it had run in our workspace. None if the program can't be kept loaded."""
        if self._side is None:
            return None
        try:
            os.makedirs(self._theirs, exist_ok=True)
            result = self._side.run(given, limits, seed=seed).result
        except (OSError, UserError):
            self._side = None
            return None
        files = {path: it.replace(self._theirs, self._ours) for path, it in result.files.items()}
        return result._replace(output=result.output.replace(self._theirs, self._ours), files=files)
