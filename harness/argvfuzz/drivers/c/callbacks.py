"""Functions for a library to call back."""

import re
from dataclasses import dataclass

from argvfuzz.drivers.c.api import Category, declare, words
from argvfuzz.drivers.c.roles import Argument, Role, classify

_OPTIONAL = re.compile(r"alloc|free|destr|release|delete|dtor|cleanup", re.IGNORECASE)
_READS = {"read", "reader", "input", "in", "load", "fill", "source", "get", "fetch"}


@dataclass(frozen=True)
class Callback:
    text: str
    reads: bool  # It hands the input to the library.


def is_optional(slot: Argument) -> bool:
    """Allocators and destructors have defaults, which a stub would be worse than."""
    named = _OPTIONAL.search(" ".join([slot.name, *slot.type.aliases]))
    return bool(named) or slot.type.pointee.pointee.points_to(Category.VOID)


def write(slot: Argument, name: str, status: int, may_read: bool) -> Callback:
    """`status` is what it returns, where that is not a count."""
    function, result = slot.type.pointee, slot.type.pointee.pointee
    slots = classify(function.parameters)
    sized = [s for s in slots if s.role in (Role.BUFFER, Role.OUTPUT) and s.length is not None]
    sized = [s for s in sized if s.type.points_to(Category.BYTE, Category.VOID)]
    buffer = next((s for s in sized if slots[s.length or 0].type.kind is Category.INTEGER), None)
    names = [f"unused{each.place + 1}" for each in slots]
    body, value, reads = [], "NULL" if result.kind is Category.POINTER else str(status), False
    if buffer and buffer.length is not None:
        names[buffer.place], names[buffer.length] = "bytes", "size"
        said = words(" ".join([slot.name, *slot.type.aliases]))
        counts = result.kind is Category.INTEGER and result.size == 8
        wants = not _READS.isdisjoint(said) or (counts and "write" not in said)
        reads = may_read and wants and not buffer.element.const and result.kind is Category.INTEGER
        if reads:
            value = "read_some(bytes, size)"
        elif counts and (buffer.element.const or not wants):
            value = "size"
        # Without names, only the type shows that the number is the length.
        length = slots[buffer.length].type
        if buffer.element.const and re.search("size|len", " ".join(length.aliases), re.I):
            body.append("touch(bytes, size);")
    if result.kind is Category.RECORD:
        value = f"({result.bare}){{0}}"
    if result.kind is not Category.VOID:
        body.append(f"return {value};")
    listed = [declare(each.type.spelling, names[each.place]) for each in slots]
    parameters = ", ".join(listed + ["..."] * function.variadic) or "void"
    lines = "".join(f"\n  {line}" for line in body) + "\n" * bool(body)
    return Callback(f"static {declare(result.spelling, name)}({parameters}) {{{lines}}}", reads)
