"""What a valid grammar declares, with defaults and inherited settings filled in.

These are named tuples, since importing and applying `dataclass` costs more than an interpreter's
start, and a hook starts one for each line.
"""

from enum import Enum
from typing import NamedTuple


class Mode(Enum):
    """An option's `value` key."""

    NONE = "none"
    COUNT = "count"
    BOOLEAN = "boolean"
    BOOLEAN_ATTACHED = "boolean-attached"
    REQUIRED = "required"
    OPTIONAL = "optional"
    OPTIONAL_NEXT = "optional-next"
    MANY = "many"
    UNTIL = "until"


class Kind(Enum):
    """What a field holds."""

    BOOL = "bool"
    COUNT = "count"
    STRING = "string"
    SET = "set"
    LIST = "list"


class Separator(Enum):
    NONE = "none"
    SOFT = "soft"
    HARD = "hard"


class ShortEquals(Enum):
    """What `-o=x` means."""

    REFUSE = "refuse"
    KEEP = "keep"
    STRIP = "strip"


class Attached(Enum):
    """Which flags may have a value in their own word."""

    ALL = "all"
    SHORT = "short"
    LONG = "long"
    NONE = "none"


class Language(Enum):
    """A field's `script` key."""

    SED = "sed"
    AWK = "awk"


class Deed(Enum):
    """What a script may do besides reading and printing: an entry's `does` key."""

    WRITE = "write"
    RUN = "run"
    NETWORK = "network"


class Inner(Enum):
    """Whether a field's words are a command line, and whether they are all of it."""

    NONE = "none"
    WHOLE = "whole"
    PARTIAL = "partial"


SWITCHES = frozenset({Mode.NONE, Mode.COUNT, Mode.BOOLEAN, Mode.BOOLEAN_ATTACHED})


class Traces(NamedTuple):
    """What an action or entry leaves for other commands of a shell string, and reads of theirs."""

    stores: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    files: tuple[str, ...] | None = None  # The fields that name all that it writes or deletes.


STDIN = "stdin"  # The state that the string gives a command through a pipe or a redirection.


class Entry(NamedTuple):
    """The rule keys of an option or operand, or one of its `when` entries."""

    like: tuple[str, ...] = ()
    not_like: tuple[str, ...] = ()
    adds: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
    unmodeled: bool = False
    with_any: tuple[str, ...] = ()  # The `with` key. Each is a field, or `field=value`.
    without: tuple[str, ...] = ()
    does: Deed | None = None
    except_in: tuple[str, ...] = ()
    traces: Traces = Traces()


class Rules(NamedTuple):
    entries: tuple[Entry, ...] = (Entry(),)  # The field's own keys, then its `when` entries.
    insensitive: bool = False
    script: Language | None = None


class Option(NamedTuple):
    name: str
    flags: tuple[str, ...]
    mode: Mode = Mode.NONE
    repeated: bool = False
    anywhere: bool = False
    overrides: bool = False
    rules: Rules = Rules()
    negations: tuple[str, ...] = ()  # Written or implied.
    last_wins: bool = False
    cancels: tuple[str, ...] = ()
    numeric: bool = False
    arity: int = 1
    until: tuple[tuple[str, ...], ...] = ()
    command: Inner = Inner.NONE
    dashed: bool = True  # A value may begin with a dash.

    @property
    def kind(self) -> Kind:
        if self.mode in SWITCHES:
            return Kind.COUNT if self.mode is Mode.COUNT else Kind.BOOL
        if self.mode is Mode.UNTIL or self.arity > 1:
            return Kind.LIST
        return Kind.SET if self.repeated or self.mode is Mode.MANY else Kind.STRING


class Slot(NamedTuple):
    """An operand slot of a usage, or its toolchain selector."""

    name: str
    required: bool = False
    variadic: bool = False
    right: bool = False  # Stands after the separator.
    rest: bool = False
    rules: Rules = Rules()
    takes_while: tuple[str, ...] = ()  # The `while` key.
    unless: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    command: Inner = Inner.NONE
    dashed: bool = True  # A value may begin with a dash.

    @property
    def kind(self) -> Kind:
        if self.command is not Inner.NONE:
            return Kind.LIST
        return Kind.SET if self.variadic else Kind.STRING


class Table(NamedTuple):
    """The options of the `global` mapping or of one action, and how their words are read."""

    options: tuple[Option, ...] = ()
    unmodeled: tuple[str, ...] = ()  # Flags that are known and not read, implied negations too.
    abbreviations: bool = False
    short_equals: ShortEquals = ShortEquals.REFUSE
    attached: Attached = Attached.ALL
    clusters: bool = True


class Usage(NamedTuple):
    """One action of the grammar."""

    name: str
    spellings: tuple[tuple[str, ...], ...]  # The usage's own command words first.
    table: Table = Table()
    takes_globals: bool = False
    selector: Slot | None = None
    slots: tuple[Slot, ...] = ()
    separator: Separator = Separator.NONE
    options_first: bool = False
    adds: tuple[str, ...] = ()
    any_operand: bool = False
    verbatim: bool = False
    traces: Traces = Traces()

    @property
    def bare(self) -> bool:
        return not self.spellings[0]


class Schema(NamedTuple):
    format: int
    version: int
    name: str
    program: str
    effects: dict[str, str]
    globals: Table
    actions: tuple[Usage, ...]
    describes: str = ""
    single_dash: bool = False
    dashless: bool = False
    state: tuple[tuple[str, tuple[str, ...]], ...] = ()  # Each name, and patterns for its files.
    reads: tuple[str, ...] = ()  # In every action.
    versions: bool = False
