"""A command line as slots and their values, so that one part can change and the rest stay valid."""

from dataclasses import dataclass
from typing import NamedTuple

from argvfuzz.inputs.input import Input
from argvfuzz.inputs.spelling import is_short, spell
from argvfuzz.mutation.argv.vocabulary import Operand, Option, Takes
from argvfuzz.mutation.contents.samples import SAMPLES, contents_of
from argvfuzz.syntax.tree import Order, Slot, Subcommand

NO_SETUP = Input([])


class Piece(NamedTuple):
    slot: Slot
    values: tuple[str, ...]
    flag: str = ""  # If none is chosen, the longest.
    attached: bool = False  # Whether a value that could be a word of its own shares the flag's.
    equals: bool = False  # Attached with `=`, whatever the flag.

    def words(self) -> list[str]:
        form = self.slot.form
        if not isinstance(form, Option):
            return list(self.values)
        flag = self.flag or max(form.flags, key=len)
        if form.terminators:
            return [flag, *self.values, *form.terminators[0]]
        # A parser takes a separate word that begins with a dash for a flag.
        dashed = len(self.values) == 1 and self.values[0].startswith("-")
        must_attach = form.takes is Takes.ATTACHED or (dashed and self.slot.node.declared)
        can_attach = is_short(flag) or flag.startswith("--")
        attached = must_attach or self.equals or (self.attached and can_attach)
        return spell(flag, list(self.values), attached, self.equals)


def filled(slot: Slot, value: str | None = None) -> Piece:
    """The slot with this value, or its most usual. Of several values, this is the last."""
    usual = [slot.usual[0]] * slot.count
    return Piece(slot, tuple(usual if value is None else [*usual[1:], value]))


@dataclass(frozen=True)
class Line:
    node: Subcommand
    pieces: tuple[Piece, ...] = ()
    setup: Input = NO_SETUP  # All of the input but its argv.

    @classmethod
    def least(cls, node: Subcommand) -> "Line":
        """The command with only what it requires."""
        slots = [slot for outer in node.chain for slot in outer.slots if slot.required]
        return cls(node, tuple(map(filled, slots)))

    @classmethod
    def read(cls, root: Subcommand, argv: list[str]) -> "Line":
        """The nearest line to any words. What fits no slot is left out."""
        node, pieces, rest, taken = root, list[Piece](), argv[::-1], 0
        while rest:
            word = rest.pop()
            slot, attached = _option_in(node, word)
            if slot is not None and attached is not None:
                rest.append(attached)
            elif slot is None and word in node.children:
                node, taken = node.children[word], 0
                continue
            elif slot is None and node.operands:
                slot = node.operands[min(taken, len(node.operands) - 1)]
                rest.append(word)
                taken += 1
            if slot is not None:
                is_bare = attached is None and _is_bare(slot, rest[-1:])
                count = 0 if is_bare else min(len(rest), slot.count or not slot.flags)
                pieces.append(Piece(slot, tuple(rest.pop() for _ in range(count))))
        return cls(node, tuple(pieces))

    @property
    def shape(self) -> tuple[Subcommand, frozenset[Slot]]:
        return self.node, frozenset(piece.slot for piece in self.pieces if piece.slot.flags)

    @property
    def ends_run(self) -> bool:
        """Whether it has an option such as `--help`, with which the command does no work."""
        return any(piece.slot.ends_run for piece in self.pieces)

    def plus(self, *pieces: Piece) -> "Line":
        return Line(self.node, self.pieces + pieces, self.setup)

    def without(self, slot: Slot) -> "Line":
        kept = tuple(piece for piece in self.pieces if piece.slot is not slot)
        return Line(self.node, kept, self.setup)

    def setting(self, slot: Slot, value: str | None = None) -> "Line":
        """With the slot filled once. An operand also needs the ones before it."""
        earlier = [] if slot.flags else _before(slot)
        used = {piece.slot for piece in self.pieces}
        gaps = [filled(each) for each in earlier if each not in used]
        kept = [p for p in self.pieces if p.slot is not slot and p.slot not in slot.barred]
        return Line(self.node, (*kept, *gaps, filled(slot, value)), self.setup)

    @property
    def operands(self) -> tuple[str, ...]:
        """The words of its operands, with the `--` if there is one."""
        return tuple(_written([piece for piece in self.pieces if not piece.slot.flags]))

    def with_operands(self, *words: str) -> "Line":
        """With these words in place of all its operands, whichever slots they then fill."""
        options = [piece for piece in self.pieces if piece.slot.flags]
        operands = [Piece(slot, words) for slot in self.node.operands[:1]]
        return Line(self.node, (*options, *operands), self.setup)

    def within(self, setup: Input) -> "Line":
        return Line(self.node, self.pieces, NO_SETUP if setup.plain else setup.replace(argv=[]))

    def holding(self, name: str, data: bytes) -> "Line":
        """With these contents in a file, or on stdin."""
        return self.within(self.setup.holding(name, data))

    def with_variable(self, name: str, value: str) -> "Line":
        return self.within(self.setup.replace(env={**self.setup.env, name: value}))

    def slot_of(self, word: str) -> Slot | None:
        return next((piece.slot for piece in self.pieces if word in piece.values), None)

    def input(self, *extra: str) -> Input:
        """With each sample that it names and the scratch folder lacks."""
        setup, words = self.setup, [*self.words(), *extra]
        files = {word: contents_of(word) for word in words if word in SAMPLES} | {**setup.files}
        return Input(words, files, setup.stdin, setup.env, setup.before)

    def words(self) -> list[str]:
        words: list[str] = []
        for node in self.node.chain:
            words += node.words
            words += _written([piece for piece in self.pieces if piece.slot.node is node])
        return words


def _written(pieces: list[Piece]) -> list[str]:
    """The words of one command's pieces."""
    words: list[str] = []
    for piece in sorted(pieces, key=_rank):
        form = piece.slot.form
        if isinstance(form, Operand) and form.late and piece.values and "--" not in words:
            words += [] if "--" in piece.values else ["--"]
        words += piece.words()
    return words


def _before(slot: Slot) -> list[Slot]:
    operands = slot.node.operands
    return operands[: operands.index(slot)] if slot in operands else []


def _option_in(node: Subcommand, word: str) -> tuple[Slot | None, str | None]:
    """The option that a word begins with; and its attached value, or the rest of its cluster."""
    flag, equals, value = word.partition("=")
    if slot := node.option(flag):
        return slot, value if equals and slot.valued else None
    if len(word) > 2 and is_short(word[:2]) and (slot := node.option(word[:2])):
        if slot.valued:
            return slot, word[2:]
        if node.option("-" + word[2]):
            return slot, "-" + word[2:]
    return None, None


def _is_bare(slot: Slot, following: list[str]) -> bool:
    """Whether an option whose value is not attached has none."""
    takes = slot.form.takes if isinstance(slot.form, Option) else None
    is_flag_next = any(word.startswith("-") for word in following)
    return takes is Takes.ATTACHED or (takes is Takes.MAYBE_NEXT and is_flag_next)


def _rank(piece: Piece) -> tuple[int, int]:
    """Options, operands, options that would swallow an operand, and what stands after `--`."""
    form, order = piece.slot.form, piece.slot.node.order
    if not isinstance(form, Option):
        return 3 if form.late else 1, len(_before(piece.slot))
    lacks_value = len(piece.values) < piece.slot.count and form.takes is not Takes.ATTACHED
    is_hungry = order is Order.FREE and (form.takes is Takes.MANY or lacks_value)
    return 2 if is_hungry or order is Order.OPERANDS_FIRST else 0, 0
