"""A program's commands, and the options and operands of each."""

import enum
from dataclasses import dataclass, field

from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes
from argvfuzz.mutation.values import NUMBER
from argvfuzz.syntax.declared import LOOSE
from argvfuzz.syntax.guessing import NEAR_MISSES

_ENDING_FLAGS = frozenset(("-h", "--help", "--version"))


class Order(enum.Enum):
    """Where a command takes its options."""

    FREE = enum.auto()
    OPTIONS_FIRST = enum.auto()
    OPERANDS_FIRST = enum.auto()


@dataclass(eq=False)
class Slot:
    """An option or an operand, with the words that suit it."""

    node: "Subcommand"
    form: Option | Operand
    usual: list[str]
    edge: list[str]
    templates: list[str] = field(default_factory=list)  # Forms in which it takes keys.
    accepted: dict[str, bool] = field(default_factory=dict)  # Of the words tried in a plain line.
    traced: dict[str, int] = field(default_factory=dict)  # The blocks seen with each marked form.
    barred: set["Slot"] = field(default_factory=set)  # Those that can't share a line with it.
    fatal: bool = False  # Its usual value is enough to make the program fail.
    harmless: bool = False  # A line goes as far with it as without it.
    takes_files: bool = False
    demanded: bool = False  # One of those of which the program has asked for one.
    price: float = 1  # Of its tasks. It is higher if other commands have the same slot.

    @property
    def flags(self) -> tuple[str, ...]:
        return self.form.flags if isinstance(self.form, Option) else ()

    @property
    def valued(self) -> bool:
        return isinstance(self.form, Operand) or self.form.takes is not Takes.NOTHING

    @property
    def open(self) -> bool:
        """Whether it takes a value, and its parser has no list of choices for it."""
        return len(self.form.values.edge) > NEAR_MISSES

    @property
    def numeric(self) -> bool:
        return self.form.values.edge[-len(NUMBER.edge) :] == NUMBER.edge

    @property
    def ends_run(self) -> bool:
        """Whether it makes the program ignore the rest of its line."""
        return not self.valued and not _ENDING_FLAGS.isdisjoint(self.flags)

    @property
    def count(self) -> int:
        """How many words fill it."""
        if isinstance(self.form, Operand):
            return max(self.form.least, self.form.most or 1)
        return self.form.count if self.valued else 0

    @property
    def required(self) -> bool:
        return self.form.required if isinstance(self.form, Option) else self.form.least > 0


@dataclass(eq=False)
class Subcommand:
    """The program, or one of its subcommands."""

    name: str = ""
    parent: "Subcommand | None" = None
    options: dict[str, Slot] = field(default_factory=dict)  # By each flag.
    operands: list[Slot] = field(default_factory=list)
    children: dict[str, "Subcommand"] = field(default_factory=dict)
    declared: bool = False  # A parser object has described it.
    order: Order = Order.FREE
    help_text: str = ""

    @property
    def chain(self) -> list["Subcommand"]:
        return [*(self.parent.chain if self.parent else ()), self]

    def option(self, flag: str) -> Slot | None:
        """Its own, or else that of a command further out."""
        return self.options.get(flag) or (self.parent.option(flag) if self.parent else None)

    @property
    def dispatches(self) -> bool:
        """Whether it expects a subcommand."""
        return bool(self.children) and not self.loose

    @property
    def loose(self) -> bool:
        """Whether the program makes sense of its operands without a parser's help."""
        return [slot.form.most for slot in self.operands if isinstance(slot.form, Operand)] == LOOSE

    @property
    def words(self) -> tuple[str, ...]:
        """Its name, without the `#` and number that tell apart usage patterns of one name."""
        return tuple(self.name.partition("#")[0].split())

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(word for node in self.chain for word in node.words)

    @property
    def choices(self) -> list[Slot]:
        """The slots, here and further out, that are worth adding to a line."""
        outer = [s for node in self.chain[:-1] for s in node.slots if s.flags or not node.loose]
        return [slot for slot in outer + self.slots if not slot.ends_run]

    @property
    def slots(self) -> list[Slot]:
        return [*dict.fromkeys(self.options.values()), *self.operands]
