"""What of a recorded call may be stored. A test's own files may, and the user's own may not."""

import os
from collections.abc import Sequence

from argvfuzz.checkout.gathering import EXAMPLES, not_ignored
from argvfuzz.execute.variables import Secrets, looks_like_credential
from argvfuzz.inputs.input import Input, bytes_of, text_of
from argvfuzz.project_files import ProjectFiles, holds_credentials
from argvfuzz.recording.inside.journal import is_within
from argvfuzz.targets.settings import ENV
from argvfuzz.targets.spec import Spec

_FILLER = b"x"  # It keeps a document well formed.


class Privacy:
    """Make it before the tests start, and call `settle` when they have ended."""

    def __init__(self, spec: Spec, temporary: Sequence[str], package: str | None) -> None:
        """`package` is the folder of the program's own code."""
        project = ProjectFiles(os.path.realpath(spec.folder))
        names = [it for it in project.present if not holds_credentials(it)]
        names = [it for it in names if not project.is_ignored(it)]
        self._shareable = set(names if project.tracked else not_ignored(project, names))
        self._present = set(project.present)
        self._project, self._temporary, self._package = project.folder, temporary, package
        self._home = os.path.realpath(os.path.expanduser("~"))
        credentials = [
            name for name, it in os.environ.items() if looks_like_credential(f"{name}={it}")
        ]
        self.secrets = Secrets([*spec[ENV], *credentials], spec.secrets.files)
        self._with_secrets: set[str] = set()
        self.left_out: set[str] = set()  # Private files of the project that a call has read.

    def settle(self) -> None:
        """An example that git doesn't track yet is the tests' own, unless it has credentials."""
        if files := self.secrets.files:
            files.update()
            files.learnt[:] = [
                (path, values)
                for path, values in files.learnt
                if not self._is_example(path) or any(it.is_credential for it in values)
            ]
            self._with_secrets = {os.path.realpath(path) for path, _ in files.learnt}

    def _is_example(self, path: str) -> bool:
        name = os.path.relpath(os.path.realpath(path), self._project)
        return name in self._shareable and bool(EXAMPLES.search(name))

    def may_keep(self, path: str, is_new: bool) -> bool:
        """`is_new` says that the file was written during the tests."""
        path = os.path.realpath(path)  # A link may lead to anything.
        if path.endswith(".pyc") or (self._package and is_within(path, self._package)):
            return False
        name = os.path.relpath(path, self._project)
        if name in self._present:
            is_public = name in self._shareable and path not in self._with_secrets
            self.left_out.update([] if is_public else [name])
            return is_public
        around = [it for it in (self._project, *self._temporary, self._home) if is_within(path, it)]
        nearest = max(around, key=len, default=self._home)
        return is_new and (nearest != self._home or nearest in self._temporary)

    def hidden(self, given: Input) -> Input:
        def in_data(data: bytes) -> bytes:
            return self.secrets.hide(data, _FILLER)

        def in_text(text: str) -> str:
            return text_of(in_data(bytes_of(text)))

        return Input(
            [*map(in_text, given.argv)],
            {in_text(name): in_data(data) for name, data in given.files.items()},
            given.stdin and in_data(given.stdin),
            {name: in_text(value) for name, value in given.env.items()},
        )
