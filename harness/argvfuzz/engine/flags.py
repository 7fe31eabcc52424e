"""libFuzzer's `-name=value` flags."""

import os
import re
from collections.abc import Iterable, Sequence

from argvfuzz.errors import UserError

_FLAG = re.compile(r"-([a-z][a-z_0-9]*)=(.*)", re.DOTALL)


class Flags(dict[str, str]):
    """Flags by name. As in libFuzzer, the last one of a name counts."""

    @classmethod
    def among(cls, words: Iterable[str]) -> "Flags":
        return cls((match[1], match[2]) for word in words if (match := _FLAG.fullmatch(word)))

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Flags":
        words = list(words)
        for word in words:
            if not _FLAG.fullmatch(word):
                raise UserError(f'"{word}" is not a libFuzzer flag of the form -name=value.')
        return cls.among(words)

    def number(self, name: str) -> int:
        """The flag's value, 0 if it is absent."""
        value = self.get(name, "0")
        if not re.fullmatch(r"-?[0-9]{1,10}", value):
            raise UserError(f'libFuzzer\'s -{name} takes a whole number, not "{value}".')
        return int(value)

    def delegate(self) -> bool:
        """Whether libFuzzer runs no input in this process, but starts others that do."""
        modes = ("fork", "merge", "jobs", "minimize_crash", "cleanse_crash")
        return not self.number("merge_inner") and any(self.number(name) for name in modes)

    def words(self) -> list[str]:
        return [f"-{name}={value}" for name, value in self.items()]


def paths_in(argv: Sequence[str]) -> list[str]:
    """The files and folders that libFuzzer reads when it is given this command line."""
    flags = Flags.among(argv)
    named = [flags.get(name, "") for name in ("dict", "merge_control_file", "seed_inputs")]
    paths = [word for word in argv[1:] if not word.startswith("-")]
    paths += [path.lstrip("@") for value in named for path in value.split(",") if path]
    if flags.get("seed_inputs", "").startswith("@") and os.path.isfile(paths[-1]):
        with open(paths[-1]) as listing:
            paths += {os.path.dirname(path) for path in listing.read().split(",")}
    return list(filter(None, paths))
