"""clang, with the user's headers, libraries and sources."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.drivers import confined
from argvfuzz.errors import UserError

INSTALL = "On Debian: apt install clang libclang-rt-dev llvm"
# Filling variables with a pattern makes the use of an uninitialised one fail the same way always.
FLAGS = ("-g", "-fsanitize=address,fuzzer", "-ftrivial-auto-var-init=pattern")
# Where vm.mmap_rnd_bits is 32, a movable program may lie where older sanitizers put their heap.
LINK_FLAGS = (*FLAGS, "-no-pie")


@dataclass
class Toolchain:
    clang: str
    headers: list[str]  # Each as it follows #include.
    folders: list[Path]
    defines: list[str]
    libraries: list[str]
    sources: list[Path]
    system: list[Path]  # Where clang looks by itself.

    @classmethod
    def find(
        cls,
        headers: Sequence[str],
        folders: Sequence[Path],
        libraries: Sequence[str],
        sources: Sequence[Path],
        scratch: Path,
    ) -> "Toolchain":
        if shutil.which("clang") is None:
            raise UserError(f"A C driver needs the compiler clang, which is not on PATH. {INSTALL}")
        ok, output = confined.run(["clang", "-E", "-v", "-xc", os.devnull], scratch)
        searched = re.search(r"<\.\.\.> search starts here:\n(.*?)^End", output, re.S | re.M)
        if not ok or not searched:
            raise UserError(f"clang does not work:\n{output[-1000:]}")
        toolchain = cls(
            "clang",
            [],
            [folder.resolve() for folder in folders],
            _defines(),
            [flag for library in libraries for flag in _link_flags(library)],
            [source.resolve() for source in sources],
            [Path(line.strip()).resolve() for line in searched[1].splitlines()],
        )
        toolchain.headers = [toolchain._include(header) for header in headers]
        return toolchain

    @property
    def preprocessor(self) -> list[str]:
        return [*self.defines, *(f"-I{folder}" for folder in self.folders)]

    def command(self, driver: Path) -> list[str]:
        inputs = [str(driver), *map(str, self.sources), *self.libraries]
        output = str(driver.with_suffix(""))
        return [self.clang, *LINK_FLAGS, *self.preprocessor, *inputs, "-o", output]

    def path(self, name: str) -> Path | None:
        paths = (folder / name.strip('<>"') for folder in [*self.folders, *self.system])
        return next((path for path in paths if path.is_file()), None)

    def add_folder_of(self, name: str) -> bool:
        """Look where packages put headers that need an -I, and above the headers that we have."""
        known = [path for header in self.headers if (path := self.path(header))]
        above = [parent for path in known for parent in path.parents[:3]]
        below = [child for folder in self.system for child in sorted(folder.glob("*/"))]
        beside = sorted(Path("/usr/lib").glob("*-linux-*/*/include"))
        for places in (above, below, beside):
            found = [place for place in places if (place / name).is_file()]
            if found and found[0] not in self.folders and (places is above or len(found) == 1):
                self.folders.append(found[0])
                return True
        return False

    def _include(self, header: str) -> str:
        header = header.strip('<>"')
        if not Path(header).is_file():
            if self.path(header) or self.add_folder_of(header):
                return f"<{header}>"
            raise UserError(
                f"{header}: no such header, here or on the include path. "
                "Install its -dev package, or give its folder with --include."
            )
        path = Path(os.path.abspath(header))
        for folder in [*self.folders, *self.system]:
            if path.is_relative_to(folder) and self.path(str(path.relative_to(folder))) == path:
                return f"<{path.relative_to(folder)}>"
        self.folders.append(path.parent)
        return f'"{path.name}"'


def _defines() -> list[str]:
    try:
        return shlex.split(os.environ.get("CFLAGS", ""))
    except ValueError as error:
        raise UserError(f"CFLAGS: {error}.") from None


def _link_flags(library: str) -> list[str]:
    if library.startswith("-L"):
        folder = os.path.abspath(library[2:])
        return [f"-L{folder}", f"-Wl,-rpath,{folder}"]
    if library.startswith("-l"):
        return [library]
    shared = re.search(r"\.so(\.\d+)*$", library)
    if not (shared or library.endswith((".a", ".o")) or os.sep in library):
        return [f"-l{library}"]
    path = Path(os.path.abspath(library))
    if path.is_file():
        return [str(path), f"-Wl,-rpath,{path.parent}"] if shared else [str(path)]
    if os.sep in library:
        raise UserError(f"{library}: no such library file.")
    return [f"-l:{library}"]
