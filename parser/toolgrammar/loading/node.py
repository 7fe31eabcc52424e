"""A document as data with line numbers, and the limits on it."""

MAX_BYTES = 4 * 2**20
MAX_NESTING = 64
# These two count an aliased value once for each use.
MAX_VALUES = 500_000
MAX_CHARACTERS = 16 * 2**20

TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING}"
TOO_MANY = f"there are more values than the limit of {MAX_VALUES:,}, with aliases expanded"


class Node:
    """A dict or list of nodes, or a scalar. An unquoted YAML scalar is kept as its text."""

    __slots__ = ("line", "unquoted", "value")

    def __init__(self, value: object, line: int, unquoted: bool = False) -> None:
        self.value = value
        self.line = line
        self.unquoted = unquoted


class Malformed(Exception):
    """The text is no document, or is past a limit."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
