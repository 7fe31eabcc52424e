"""What a library's headers declare, as plain values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache


class Category(Enum):
    VOID = auto()
    BOOL = auto()
    BYTE = auto()
    INTEGER = auto()
    FLOAT = auto()
    ENUM = auto()
    RECORD = auto()
    POINTER = auto()  # An array is a pointer with a count.
    FUNCTION = auto()


@dataclass(frozen=True)
class Type:
    kind: Category
    spelling: str
    key: str  # The same for every spelling of a type, whatever its qualifiers.
    aliases: tuple[str, ...] = ()  # The typedefs that lead to it, outermost first.
    const: bool = False
    size: int = 0  # 0 if it is incomplete.
    count: int = 0
    target: "Type | None" = None  # What a pointer points to, or a function returns.
    parameters: tuple["Parameter", ...] = ()
    variadic: bool = False

    def points_to(self, *kinds: Category) -> bool:
        return self.kind is Category.POINTER and self.pointee.kind in kinds

    @property
    def pointee(self) -> "Type":
        assert self.target is not None
        return self.target

    @property
    def handle(self) -> str | None:
        """The kind of object that this points to: a struct, or a `void` with a name of its own."""
        if self.points_to(Category.RECORD):
            return self.pointee.key
        if self.points_to(Category.VOID):
            names = [*self.aliases, *self.pointee.aliases]
            if names and not re.search(r"(?i)void|ptr|pointer|addr|buf|data", names[0]):
                return names[0]
        return None

    @property
    def bare(self) -> str:
        """The spelling for a variable that is assigned to."""
        if self.kind is Category.POINTER:
            return re.sub(r"\*(\s*(const|restrict|__restrict))+$", "*", self.spelling)
        return re.sub(r"\bconst\s+", "", self.spelling)


@dataclass(frozen=True)
class Parameter:
    name: str  # Empty if the header gives none.
    type: Type


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    variadic: bool = False
    symbol: str = ""
    static: bool = False
    deprecated: bool = False
    comment: str = ""
    file: str = ""
    expands_to: str | None = None  # For a macro, the function that it calls.

    def __str__(self) -> str:
        parameters = [declare(each.type.spelling, each.name) for each in self.parameters]
        listed = ", ".join(parameters + ["..."] * self.variadic) or "void"
        return declare(self.result.spelling, f"{self.name}({listed});")


@dataclass(frozen=True)
class Constant:
    name: str
    value: int
    file: str
    line: int


@dataclass(frozen=True)
class Api:
    includes: tuple[str, ...]  # What a driver must #include, in order.
    functions: dict[str, Function] = field(default_factory=dict)
    own_files: set[str] = field(default_factory=set)  # The rest are the C library's.
    records: dict[str, tuple[Parameter, ...]] = field(default_factory=dict)
    enums: dict[str, Mapping[str, int]] = field(default_factory=dict)
    constants: list[Constant] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)  # Source text, by key or typedef.
    names: set[str] = field(default_factory=set)  # All that a driver's variable must not hide.

    @property
    def library(self) -> list[Function]:
        return [each for each in self.functions.values() if each.file in self.own_files]


def declare(spelling: str, name: str) -> str:
    """A declaration of `name`, which goes inside the type if that is an array or a function."""
    if inner := re.search(r"\(\*+(const|restrict)?(?=\))", spelling):
        space = " " if inner[1] else ""
        return f"{spelling[: inner.end()]}{space}{name}{spelling[inner.end() :]}"
    base, bracket, rest = spelling.partition("[")
    return f"{base}{'' if base.endswith(('*', ' ')) else ' '}{name}{bracket}{rest}".rstrip()


@cache
def words(name: str) -> tuple[str, ...]:
    """The lower-case words of a name in any style."""
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name))
