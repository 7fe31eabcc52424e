"""A command line as slots and their values, so that one part can change and the rest stay valid."""

from dataclasses import dataclass
from typing import NamedTuple

from argvfuzz.generate.explorer.slots import Node, Slot
from argvfuzz.inputs.input import Input
from argvfuzz.inputs.spelling import spell
from argvfuzz.mutation.argv.vocabulary import Option, Takes
from argvfuzz.mutation.contents.samples import SAMPLES, contents_of

STDIN = ""  # Stands for a file's name where contents are given on stdin.
NO_SETUP = Input([])


class Piece(NamedTuple):
    slot: Slot
    values: tuple[str, ...]

    def words(self) -> list[str]:
        if not isinstance(self.slot.form, Option):
            return list(self.values)
        flag = max(self.slot.flags, key=len)
        # A parser takes a separate word that begins with a dash for a flag.
        dashed = len(self.values) == 1 and self.values[0].startswith("-")
        attached = self.slot.form.takes is Takes.ATTACHED or (dashed and self.slot.node.declared)
        return spell(flag, list(self.values), attached)


def filled(slot: Slot, value: str | None = None) -> Piece:
    """The slot with this value, or its most usual. Of several values, this is the last."""
    usual = [slot.usual[0]] * slot.count
    return Piece(slot, tuple(usual if value is None else [*usual[1:], value]))


@dataclass(frozen=True)
class SlotLine:
    node: Node
    pieces: tuple[Piece, ...] = ()
    setup: Input = NO_SETUP  # All of the input but its argv.

    @classmethod
    def least(cls, node: Node) -> "SlotLine":
        """The command with only what it requires."""
        slots = [slot for outer in node.chain for slot in outer.slots if slot.required]
        return cls(node, tuple(map(filled, slots)))

    @classmethod
    def read(cls, root: Node, argv: list[str]) -> "SlotLine":
        """The nearest line to any words. What fits no slot is left out."""
        node, pieces, rest, taken = root, list[Piece](), argv.copy(), 0
        while rest:
            word = rest.pop(0)
            flag, equals, attached = word.partition("=")
            slot = next((n.options[flag] for n in node.chain[::-1] if flag in n.options), None)
            if slot is not None:
                rest[:0] = [attached] if equals and slot.valued else []
            elif word in node.children:
                node, taken = node.children[word], 0
                continue
            elif node.operands:
                slot = node.operands[min(taken, len(node.operands) - 1)]
                rest.insert(0, word)
                taken += 1
            else:
                continue
            count = 0 if _is_bare(slot, rest) and not equals else slot.count or not slot.flags
            pieces.append(Piece(slot, tuple(rest[:count])))
            del rest[:count]
        return cls(node, tuple(pieces))

    @property
    def shape(self) -> tuple[Node, frozenset[Slot]]:
        return self.node, frozenset(piece.slot for piece in self.pieces if piece.slot.flags)

    def plus(self, *pieces: Piece) -> "SlotLine":
        return SlotLine(self.node, self.pieces + pieces, self.setup)

    def without(self, slot: Slot) -> "SlotLine":
        kept = tuple(piece for piece in self.pieces if piece.slot is not slot)
        return SlotLine(self.node, kept, self.setup)

    def setting(self, slot: Slot, value: str | None = None) -> "SlotLine":
        """With the slot filled once. An operand also needs the ones before it."""
        earlier = [] if slot.flags else _before(slot)
        used = {piece.slot for piece in self.pieces}
        gaps = [filled(each) for each in earlier if each not in used]
        kept = [p for p in self.pieces if p.slot is not slot and p.slot not in slot.barred]
        return SlotLine(self.node, (*kept, *gaps, filled(slot, value)), self.setup)

    def within(self, setup: Input) -> "SlotLine":
        return SlotLine(self.node, self.pieces, NO_SETUP if setup.plain else setup.replace(argv=[]))

    def holding(self, name: str, data: bytes) -> "SlotLine":
        """With these contents in a file, or on stdin."""
        if name == STDIN:
            return self.within(self.setup.replace(stdin=data))
        return self.within(self.setup.replace(files={**self.setup.files, name: data}))

    def with_variable(self, name: str, value: str) -> "SlotLine":
        return self.within(self.setup.replace(env={**self.setup.env, name: value}))

    def slot_of(self, word: str) -> Slot | None:
        return next((slot for slot, values in self.pieces if word in values), None)

    def input(self, *extra: str) -> Input:
        """With each sample that it names and the scratch folder lacks."""
        setup, words = self.setup, [*self.words(), *extra]
        files = {word: contents_of(word) for word in words if word in SAMPLES} | {**setup.files}
        return Input(words, files, setup.stdin, setup.env, setup.before)

    def words(self) -> list[str]:
        words: list[str] = []
        for node in self.node.chain:
            own = [piece for piece in self.pieces if piece.slot.node is node]
            own.sort(key=_rank)
            words += node.words
            words += [word for piece in own for word in piece.words()]
        return words


def _before(slot: Slot) -> list[Slot]:
    operands = slot.node.operands
    return operands[: operands.index(slot)] if slot in operands else []


def _is_bare(slot: Slot, rest: list[str]) -> bool:
    optional = isinstance(slot.form, Option) and slot.form.takes is Takes.MAYBE_NEXT
    return optional and bool(rest) and rest[0].startswith("-")


def _rank(piece: Piece) -> int:
    """Options, then operands in their order, then options that would swallow an operand."""
    form = piece.slot.form
    if not isinstance(form, Option):
        return 1 + len(_before(piece.slot))
    hungry = form.takes is Takes.MANY or len(piece.values) < piece.slot.count
    return 1000 if hungry else 0
