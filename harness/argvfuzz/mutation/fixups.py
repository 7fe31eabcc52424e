"""The ready-made fixups: a field that holds a number computed from other bytes."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from argvfuzz.mutation.definitions import checked_name, checked_slice

Fixup = Callable[[bytearray], object]
ByteOrder = Literal["big", "little"]


class ComputedField(NamedTuple):
    compute: Callable[[bytearray], int]
    at: slice
    of: slice
    width: int
    byteorder: ByteOrder

    def store(self, buffer: bytearray) -> None:
        if len(buffer[self.at]) != self.width:
            raise OverflowError("the mutant is too short to hold the field")
        buffer[self.at] = self.compute(buffer[self.of]).to_bytes(self.width, self.byteorder)


def field(
    compute: Callable[[bytearray], int], at: slice, of: slice, order: ByteOrder
) -> ComputedField:
    checked_name(order, "byte order", ("big", "little"))
    start, stop = checked_slice(at, "at").start or 0, at.stop
    if (start < 0) != (stop is None or stop < 0):
        raise ValueError(
            f"at must have a fixed width, as slice(0, 4) or slice(-4, None), not {at}."
        )
    return ComputedField(compute, at, checked_slice(of, "of"), (stop or 0) - start, order)
