"""Where a target's files lie in an exported project, and the copies that this needs."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from argvfuzz.errors import UserError

_MOST_FILES, _MOST_BYTES = 10_000, 100 << 20
_LEFT_BEHIND = {"__pycache__", "crashes"}
_BUILT = re.compile(r"\.(l?[oa]|so(\.\d+)*)$")


class Bundle:
    """The root is the user's project if the export lies in it, and else the export itself.

    What lies in the root is used in place. Anything else is copied into the export.
    """

    def __init__(self, project: Path, out: Path, fuzzer: str) -> None:
        self.out = out.resolve()
        self.root = project.resolve() if self.out.is_relative_to(project.resolve()) else self.out
        self.folder = Path("sources", fuzzer)  # In the export.
        self.copies: dict[Path, Path] = {}  # Each file's source, by its place in the export.
        self._places = {self.root: self.root}
        self._bytes = 0
        self._leaves_builds = False

    @property
    def carried(self) -> list[Path]:
        return list(self._places)[1:]

    def find(self, path: str | Path) -> Path | None:
        """Where a path lies after the export, if it is in the root or has been copied."""
        real = Path(path).resolve()
        for source, place in self._places.items():
            if real.is_relative_to(source):
                return place / real.relative_to(source)
        return None

    def take(self, path: str | Path, neighbours: Iterable[Path] = ()) -> Path:
        """Where a file or a folder lies after the export. It is copied if it must be."""
        if found := self.find(path):
            return found
        source = Path(path).resolve()
        place = self.folder / str(len(self._places)) / source.name
        self._places[source] = self.out / place
        for file in self._files(source):
            self._copy(file, place / file.relative_to(source), source)
        for file in neighbours:
            self._copy(file, place.with_name(file.name), source)
        return self.out / place

    def take_source(self, folder: str, programs: Iterable[str]) -> Path:
        """The same for a project that is built there. Of its builds here, only these go."""
        self._leaves_builds = True
        place = self.take(folder)
        for real in (Path(it).resolve() for it in programs):
            if (copy := self.find(real)) and copy != real:
                self._copy(real, copy.relative_to(self.out), real)
        return place

    def _copy(self, file: Path, place: Path, source: Path) -> None:
        self.copies[place] = file
        self._bytes += file.stat().st_size
        if len(self.copies) > _MOST_FILES or self._bytes > _MOST_BYTES:
            raise UserError(
                f"{source}: the target needs this, and an export copies at most {_MOST_FILES:,}"
                f" files or {_MOST_BYTES >> 20} MiB. Keep the target's code and --out inside the"
                " current folder, so that nothing has to be copied."
            )

    def _files(self, source: Path) -> Iterator[Path]:
        """Hidden files stay behind, since they hold history and secrets."""
        if source.is_file():
            yield source
        for parent, folders, names in os.walk(source):
            folders[:] = sorted(name for name in folders if self._is_wanted(Path(parent, name)))
            files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
            yield from (it for it in files if it.is_file() and not self._is_built(it))

    def _is_built(self, path: Path) -> bool:
        """An object file would pass for up to date, and so stay without coverage."""
        is_cache = (path / "CACHEDIR.TAG").exists() or (path / "CMakeCache.txt").exists()
        return self._leaves_builds and (is_cache or bool(_BUILT.search(path.name)))

    def _is_wanted(self, folder: Path) -> bool:
        unwanted = folder.name.startswith(".") or folder.name in _LEFT_BEHIND or folder == self.out
        return not (unwanted or (folder / "pyvenv.cfg").exists() or self._is_built(folder))
