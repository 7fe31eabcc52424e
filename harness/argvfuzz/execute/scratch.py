"""The folders that a program may change, and their repair."""

import os
import shutil

from argvfuzz.execute.samples import FILES, FOLDERS


class Scratch:
    def __init__(self, parent: str) -> None:
        self.root = os.path.join(os.path.realpath(parent), "world")
        self.work, self.home, self.tmp = (f"{self.root}/{name}" for name in ("work", "home", "tmp"))
        self.touched = True
        self._files = {f"{self.work}/{name}": data for name, data in FILES.items()}
        inner = [f"{self.work}/{name}" for name in FOLDERS]
        self._folders = [self.root, self.work, self.home, self.tmp, *inner]
        self._count = 0

    def holds(self, path: str) -> bool:
        return (os.path.realpath(path) + os.sep).startswith(self.root + os.sep)

    def renew(self) -> None:
        # C code can make a file without an audit event, and so without setting `touched`.
        if self.touched or self._count != self._entries():
            self._repair()
            self.touched, self._count = False, self._entries()

    def _entries(self) -> int:
        try:
            return len(os.listdir(self.work)) + len(os.listdir(self.home))
        except OSError:
            return -1

    def _repair(self) -> None:
        missing = dict(self._files)
        for folder in self._folders:
            os.makedirs(folder, exist_ok=True)
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    if entry.path not in self._folders:
                        shutil.rmtree(entry.path, ignore_errors=True)
                elif self._is_intact(entry):
                    del missing[entry.path]
                else:
                    os.unlink(entry.path)
        for path, data in missing.items():
            with open(path, "wb") as file:
                file.write(data)

    def _is_intact(self, entry: os.DirEntry[str]) -> bool:
        data = self._files.get(entry.path)
        if data is None or not entry.is_file(follow_symlinks=False):
            return False
        try:
            with open(entry.path, "rb", buffering=0) as file:
                return file.read(len(data) + 1) == data
        except PermissionError:
            return False
