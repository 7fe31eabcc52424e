"""The bundled reader of shell strings."""

from collections.abc import Iterable

from argvfuzz import compiled
from argvfuzz.observe.instruments import Instruments
from argvfuzz.targets.kind import Kind
from argvfuzz.targets.protocol import Target
from argvfuzz.targets.settings import Setting
from argvfuzz.targets.spec import Spec

READER = Setting("reader", "")
_NAME = "toolgrammar:read"


class ShellKind(Kind):
    noun = "shell reader"
    subject = READER
    rank = 10
    foreign = False  # Only bash runs the strings, in a sandbox of its own.
    compiled = True
    has_full_checks = True
    libfuzzer_flags = {"entropic": "0", "reduce_inputs": "0"}  # noqa: RUF012

    @classmethod
    def recognize(cls, word: str, options: Spec) -> str | None:
        return word if word == _NAME else None

    @classmethod
    def known_names(cls, options: Spec) -> Iterable[str]:
        return [_NAME]

    @property
    def program(self) -> str:
        return "bash"

    def open(self, instruments: Instruments, scratch: str) -> Target:
        if not compiled.active():
            instruments.trace_imports(lambda module, path: module in compiled.SHELL_MODULES)
        import toolgrammar.shell.commands
        from argvfuzz.targets.shell import ShellTarget

        return ShellTarget(toolgrammar.read, instruments, scratch)
