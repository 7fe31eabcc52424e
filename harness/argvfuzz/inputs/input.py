"""What is tried: an argv, and where they matter the other parts of an invocation."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Final

LONGEST_INPUT: Final = 1 << 16  # In bytes, of those that are generated with files.
STDIN: Final = ""  # Stands for a file's name where contents are given on stdin.

_NOTHING: Final[Mapping[str, Any]] = MappingProxyType({})
_NO_COMMANDS: Final[Sequence[list[str]]] = ()


class Input:
    """A value: nothing changes one. It is no dataclass, which the native build can't make fast."""

    def __init__(
        self,
        argv: list[str],
        files: Mapping[str, bytes] = _NOTHING,
        stdin: bytes | None = None,
        env: Mapping[str, str] = _NOTHING,
        before: Sequence[list[str]] = _NO_COMMANDS,
        script: str | None = None,
    ) -> None:
        self.argv = argv  # Without the program's name.
        self.files = files  # By their paths in the scratch folder.
        self.stdin = stdin
        self.env = env
        self.before = before  # Earlier commands, in the same folder.
        self.script = script  # A shell string, which stands in place of the argv.

    @property
    def plain(self) -> bool:
        """Whether it is an argv and no more."""
        absent = self.stdin is None and self.script is None
        if self.files is _NOTHING and self.env is _NOTHING and self.before is _NO_COMMANDS:
            return absent  # The same answer, which the native build then has without a call.
        return absent and not self.files and not self.env and not self.before

    def replace(self, **changes: Any) -> "Input":
        parts: dict[str, Any] = {
            "argv": self.argv,
            "files": self.files,
            "stdin": self.stdin,
            "env": self.env,
            "before": self.before,
            "script": self.script,
        }
        return Input(**(parts | changes))

    def holding(self, name: str, data: bytes) -> "Input":
        """With these contents in a file, or on stdin."""
        if name == STDIN:
            return Input(self.argv, self.files, data, self.env, self.before, self.script)
        files = {**self.files, name: data}
        return Input(self.argv, files, self.stdin, self.env, self.before, self.script)

    def parts(self) -> dict[str, Any]:
        """What it has beside its argv, as JSON and corpus cases hold it."""
        parts: dict[str, Any] = {}
        if self.script is not None:
            parts["script"] = self.script
        if self.files:
            parts["files"] = {name: text_of(data) for name, data in sorted(self.files.items())}
        if self.stdin is not None:
            parts["stdin"] = text_of(self.stdin)
        if self.env:
            parts["env"] = dict(sorted(self.env.items()))
        if self.before:
            parts["before"] = [list(argv) for argv in self.before]
        return parts

    def texts(self) -> list[str]:
        """Its words, variables, file names and contents."""
        contents = map(text_of, [*self.files.values(), self.stdin or b""])
        earlier = [word for argv in self.before for word in argv]
        return [*self.argv, *earlier, *self.env.values(), *self.files, *contents]

    @staticmethod
    def from_parts(argv: Sequence[str], parts: Mapping[str, Any]) -> "Input":
        """The inverse of `parts`. A ValueError says which part no invocation can have."""
        given = Input(
            list(argv),
            {name: bytes_of(text) for name, text in parts.get("files", {}).items()},
            bytes_of(parts["stdin"]) if "stdin" in parts else None,
            dict(parts.get("env", {})),
            [list(words) for words in parts.get("before", ())],
            parts.get("script"),
        )
        given.check()
        return given

    def check(self) -> None:
        """Raise ValueError unless each file lies in the scratch folder and each variable is one."""
        for name in self.files:
            if "\0" in name or not {"", ".", ".."}.isdisjoint(name.split("/")):
                raise ValueError(f"the file {name!r} is not a plain path inside the folder")
        for name, value in self.env.items():
            if not name or "=" in name or "\0" in name + value:
                raise ValueError(f"{name!r} is no variable that a program can be given")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Input) and (self.argv, self.parts()) == (other.argv, other.parts())

    def __hash__(self) -> int:
        return hash((tuple(self.argv), self.stdin, self.script, frozenset(self.files.items())))

    def __repr__(self) -> str:
        parts = "".join(f", {name}={value!r}" for name, value in self.parts().items())
        return f"Input({self.argv!r}{parts})"


def text_of(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def is_utf_8(data: bytes | None) -> bool:
    return data is None or data.decode("utf-8", "ignore").encode() == data


def bytes_of(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
