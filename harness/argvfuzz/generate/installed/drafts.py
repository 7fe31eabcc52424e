"""A line in parts, so that options and operands can be added in their places."""

from typing import NamedTuple

from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.model.line import Form, Line
from argvfuzz.model.scope import Layout
from toolgrammar.schema import SWITCHES, Mode, Option

Words = tuple[str, ...]


class Draft(NamedTuple):
    layout: Layout
    leading: Words = ()  # Global options.
    options: Words = ()
    operands: Words = ()  # With the `--`, if there is one.
    operands_first: bool = False  # As for find.

    @property
    def argv(self) -> list[str]:
        tail = self.operands + self.options if self.operands_first else self.options + self.operands
        return [*self.leading, *self.layout.usage.spellings[0], *tail]

    def with_option(self, words: Words, *, first: bool = False) -> "Draft":
        return self._replace(options=words + self.options if first else self.options + words)

    def with_global(self, words: Words) -> "Draft":
        return self._replace(leading=self.leading + words)

    def with_operands(self, words: Words) -> "Draft":
        return self._replace(operands=words)


def draft_of(line: Line, operands_first: bool) -> Draft | None:
    """None for a line whose parts can't be moved: it has a toolchain, or a word without a dash."""
    argv, layout = line.argv, line.layout
    dashless = any(it.form is Form.DASHLESS for it in line.occurrences)
    if layout is None or line.toolchain or dashless:
        return None
    start = line.command_words[0] if line.command_words else 0
    operands = {*line.operands, line.separator}
    rest = [at for at in range(start, len(argv)) if at not in line.command_words]
    return Draft(
        layout,
        tuple(argv[:start]),
        tuple(argv[at] for at in rest if at not in operands),
        tuple(argv[at] for at in rest if at in operands),
        operands_first,
    )


def occurrence(option: Option, value: Words = (), flag: str = "", attached: bool = False) -> Words:
    """The words of an option with a value. Unless asked, it is attached only where it must be."""
    flag = flag or max(option.flags, key=len)
    if option.mode in SWITCHES or (not value and option.mode is not Mode.REQUIRED):
        return (flag,)
    if option.mode is Mode.UNTIL:
        return (flag, *value, *option.until[0])
    values = list(value or ("",)) * option.arity
    single_dash = not flag.startswith("--") and not is_short(flag)
    return tuple(
        spell(flag, values, option.mode is Mode.OPTIONAL or (attached and not single_dash))
    )
