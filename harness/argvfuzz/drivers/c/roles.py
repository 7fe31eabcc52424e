"""What each parameter is for, from its type, its name and its neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from argvfuzz.drivers.c.api import Category, Function, Parameter, Type, words


class Role(Enum):
    BUFFER = auto()  # Read by the function; or a pointer that it moves along such a buffer.
    OUTPUT = auto()
    LENGTH = auto()  # Of a buffer, an output or strings: a number, a pointer to one, or the end.
    STRING = auto()
    STRINGS = auto()
    FORMAT = auto()
    PATH = auto()
    FILE = auto()
    DESCRIPTOR = auto()
    CALLBACK = auto()
    USER_DATA = auto()
    HANDLE = auto()
    VALUE = auto()  # A struct, passed by value.
    ENUM = auto()
    FLAGS = auto()
    BOOL = auto()
    NUMBER = auto()
    OUT = auto()  # Where a scalar is stored.
    RESULT = auto()  # Where a pointer is stored.


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


DATA = (Role.BUFFER, Role.STRING, Role.STRINGS, Role.FORMAT, Role.PATH, Role.FILE, Role.DESCRIPTOR)
OUT = vocabulary(
    "out output dst dest destination result res ret target to err error errbuf errmsg digest md "
    "outbuf outbuff obuf o"
)
IN = vocabulary("in input src source from inbuf inbuff ibuf")
WRITES = vocabulary(
    "get print fprint snprint sprint format dump dumpf dumpb dumpfd write save emit serialize "
    "final finish digest to export"
)
_TEXT = vocabulary("str string s text txt name line key utf pattern cur value expr")
_LENGTH = re.compile(
    r"(len|length|size|sz|bytes?|count|cnt|capacity|left)$|^(n|num|nb|cb|cch|cap|avail\w*|max|l)$"
    r"|^(in|out|buf|str)l$|^n(memb|items|elem|chars?|match)"
)
_NOT_LENGTH = vocabulary(
    "offset off pos position index idx start total flags flag options depth limit memlimit level "
    "seed width indent window block"
)
_FLAGS = re.compile(r"(flags?|options?|opts|mask|features)$")
_BOOL = vocabulary("is has use enable allow require final last bool boolean gboolean recurse")
_PATH = re.compile(r"file_?name|^(z|sz|in|input|out|output)?_?(f?path|fname|file)|file_?path", re.I)
_USER = vocabulary("user userdata ctx context opaque arg cookie closure priv private baton")
_END = vocabulary("end last stop limit")


@dataclass
class Argument:
    place: int
    name: str
    type: Type
    role: Role = Role.NUMBER
    length: int | None = None  # The place of its length.

    @property
    def label(self) -> str:
        return self.name or f"argument {self.place + 1}"

    def says(self, choices: frozenset[str]) -> bool:
        return not choices.isdisjoint(words(self.name))

    @property
    def element(self) -> Type:
        """What a buffer holds, be it reached through one pointer or two."""
        pointee = self.type.pointee
        return pointee.pointee if pointee.kind is Category.POINTER else pointee


def classify(parameters: Sequence[Parameter], function: Function | None = None) -> list[Argument]:
    """Also reads the fields of a struct and the parameters of a callback, without `function`."""
    slots = [Argument(place, each.name, each.type) for place, each in enumerate(parameters)]
    lengths = _pair(slots)
    name = function.name.lower() if function else ""
    writes = function is not None and not WRITES.isdisjoint(words(function.name))
    # Reading from an object fills the buffer; reading with no object parses it.
    writes = writes or ("read" in name and any(slot.type.handle for slot in slots))
    for slot in slots:
        if slot.place in lengths:
            slot.role = Role.LENGTH
        elif slot.type.kind is Category.POINTER:
            slot.role = _pointer_role(slot, slots, function, writes)
        else:
            slot.role = _scalar_role(slot)
    if "open" in name and [(s.name, s.role) for s in slots] == [("", Role.STRING)] * 2:
        slots[0].role, slots[1].name = Role.PATH, "mode"
    if any(slot.role is Role.STRING for slot in slots):  # The list is then made of the string.
        for slot in slots:
            if slot.role is Role.STRINGS and slot.element.kind is Category.POINTER:
                slot.role = Role.RESULT
                if slot.length is not None:
                    slots[slot.length].role = Role.OUT
    last = slots[-1] if slots and function and function.variadic else None
    if last and last.role is Role.STRING and re.search("f(or)?ma?t", last.name or "fmt"):
        last.role = Role.FORMAT
    return slots


def _pair(slots: list[Argument]) -> set[int]:
    """Give each array its length, the likeliest pairs first."""
    pairs = [(_affinity(array, length), array, length) for array in slots for length in slots]
    lengths: set[int] = set()
    for score, array, length in sorted(pairs, key=lambda pair: -pair[0]):
        free = array.length is None and length.length is None
        if score > 0 and free and lengths.isdisjoint((array.place, length.place)):
            array.length = length.place
            lengths.add(length.place)
    return lengths


def _affinity(array: Argument, length: Argument) -> float:
    opaque = array.type.points_to(Category.VOID) and array.type.handle
    if array is length or array.type.kind is not Category.POINTER or opaque:
        return 0
    step = length.place - array.place
    if _is_strings(array):
        counts = "argc" in length.name or (abs(step) == 1 and not length.name)
        counts = counts or (abs(step) == 1 and _is_length(length))
        return 9 * (counts and (length.type.kind is Category.INTEGER or "argc" in length.name))
    if step == 1 and length.type.key == array.type.key and length.says(_END):
        return 8 * array.type.points_to(Category.BYTE)
    if not _is_length(length) or _is_length(array) or array.says(_USER) or _PATH.search(array.name):
        return 0
    stems = _stem(array.name), _stem(length.name)
    akin = all(stems) and (stems[0].startswith(stems[1]) or stems[1].startswith(stems[0]))
    by_value = length.type.kind is not Category.POINTER
    score = 4 * akin + {1: 2, -1: 1}.get(step, 0)
    pointee = array.type.pointee
    if pointee.kind in (Category.BYTE, Category.VOID):
        named = bool(length.name) and by_value and not array.says(vocabulary("encoding mode"))
        return score + 0.5 * named * (1 + pointee.const) / (1 + abs(step) / 10)
    if pointee.kind is Category.POINTER:
        moves = array.says(IN | vocabulary("next outbuf")) or (by_value and array.element.const)
        return score * (moves and pointee.points_to(Category.BYTE))
    if pointee.kind is Category.RECORD:
        return (score + 2) * (score > 0 and "[" in array.type.spelling and by_value)
    is_one = pointee.kind is Category.FUNCTION or array.says(_NOT_LENGTH)
    return score * (not is_one and (akin or by_value or pointee.const))


def _is_length(slot: Argument) -> bool:
    number = slot.type.pointee if slot.type.points_to(Category.INTEGER) else slot.type
    if number.kind not in (Category.INTEGER, Category.BYTE) or slot.says(_NOT_LENGTH):
        return False
    if any(_LENGTH.search(word) for word in words(slot.name)):
        return True
    sized = any(re.search("size|len", alias, re.IGNORECASE) for alias in number.aliases)
    return sized or (not slot.name and slot.type.kind is Category.INTEGER and not _is_flags(slot))


def _stem(name: str) -> str:
    """`dest` of `destLen`, `in` of `next_in`, `avail_in` and `inlen`."""
    kept = (_LENGTH.sub("", word) for word in words(name) if word not in ("next", "p", "ptr"))
    return "".join(kept).removesuffix("buffer").removesuffix("buf") or "buf" * ("buf" in name)


def _is_strings(slot: Argument) -> bool:
    if "argv" in slot.name:
        return slot.type.points_to(Category.POINTER)
    if not (slot.type.points_to(Category.POINTER) and slot.type.pointee.points_to(Category.BYTE)):
        return False
    listed = slot.type.pointee.const or "[" in slot.type.spelling
    plural = bool(re.search(r"(?<!s)s$|^av$|^envp$|list$", slot.name)) and not slot.says(OUT)
    return listed or plural or (not slot.name and slot.place == 1 and slot.element.key == "char")


def _is_flags(slot: Argument) -> bool:
    return any(_FLAGS.search(name.lower().removesuffix("_t")) for name in _names(slot))


def _names(slot: Argument) -> list[str]:
    return [slot.name, *slot.type.aliases[:1]]


def _scalar_role(slot: Argument) -> Role:
    kind = slot.type.kind
    if kind in (Category.RECORD, Category.ENUM):
        return Role.VALUE if kind is Category.RECORD else Role.ENUM
    if kind is Category.BOOL or any(not _BOOL.isdisjoint(words(name)) for name in _names(slot)):
        return Role.BOOL
    if slot.says(vocabulary("fd fildes filedes fileno")):
        return Role.DESCRIPTOR
    return Role.FLAGS if kind is not Category.FLOAT and _is_flags(slot) else Role.NUMBER


def _pointer_role(
    slot: Argument, slots: list[Argument], function: Function | None, writes: bool
) -> Role:
    pointee = slot.type.pointee
    if pointee.kind is Category.FUNCTION:
        return Role.CALLBACK
    if pointee.key == "struct _IO_FILE":
        return Role.FILE
    if _is_strings(slot):
        return Role.STRINGS
    if slot.length is None:
        if pointee.kind is Category.VOID and pointee.const and _PATH.search(slot.name):
            return Role.PATH
        if slot.type.handle:
            return Role.HANDLE
        if pointee.kind is Category.POINTER:
            return Role.RESULT
        if pointee.kind is Category.VOID:
            holds_data = slot.says(OUT | IN | vocabulary("buf buffer")) or pointee.const
            if slot.says(_USER) or not holds_data:
                return Role.USER_DATA
        elif (
            pointee.kind is not Category.BYTE
            and not pointee.const
            and "[" not in slot.type.spelling
        ):
            return Role.OUT
    if not slot.element.const and _is_written(slot, slots, writes):
        return Role.OUTPUT
    if slot.length is not None or slot.type.count or not _is_text(slot):
        return Role.BUFFER
    on_file = function is not None and "file" in words(function.name) and not slot.name
    return Role.PATH if on_file or _PATH.search(slot.name) else Role.STRING


def _is_written(slot: Argument, slots: list[Argument], writes: bool) -> bool:
    if slot.says(IN) or slot.says(OUT):
        return not slot.says(IN)
    others = [each for each in slots if each is not slot and each.type.kind is Category.POINTER]
    has_input = any(
        each.type.points_to(Category.BYTE, Category.VOID)
        and (each.type.pointee.const or each.says(IN))
        for each in others
    )
    if slot.says(_TEXT) and slot.length is None and not writes:
        return False
    return has_input or writes or slot.element.kind is Category.RECORD


def _is_text(slot: Argument) -> bool:
    pointee = slot.type.pointee
    if pointee.kind is not Category.BYTE:
        return False
    aliases = " ".join([*slot.type.aliases, *pointee.aliases]).lower()
    return pointee.key == "char" or slot.says(_TEXT) or bool(re.search("char|str", aliases))
