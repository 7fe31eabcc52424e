"""libFuzzer's `-name=value` flags."""

import re
from collections.abc import Iterable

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
