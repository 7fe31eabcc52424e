"""The structure of a line, as the model reads it."""

from enum import Enum

from argvfuzz.model.reading import UNMODELED, Reading
from argvfuzz.model.scope import ActionLayout, Flag, Scope
from toolgrammar.schema import Deed, Option


class Cause(Enum):
    """Why a line is Unmodeled."""

    TOOLCHAIN_PATH = "a toolchain that is a path"
    NO_ACTION = "no action's command words"
    GLOBALS_NOT_TAKEN = "global options that the action does not take"
    TOOLCHAIN_NOT_TAKEN = "a toolchain that the action does not take"
    UNKNOWN_FLAG = "a flag that is not in scope"
    UNMODELED_FLAG = "an unmodeled flag"
    AMBIGUOUS_FLAG = "an ambiguous abbreviation"
    DASHLESS_LETTER = "a letter that can't be dashless"
    UNWANTED_VALUE = "an attached value where none is taken"
    SHORT_EQUALS = "an = after a short flag"
    JOINED_WORDS = "one word where the tool wants two"
    DASHED_VALUE = "a value that begins with a dash"
    MISSING_VALUE = "a missing value"
    MISSING_TERMINATOR = "a missing terminator"
    BAD_BOOLEAN = "a bad boolean value"
    CONFLICTING_BOOLEANS = "booleans that disagree"
    REPEATED_OPTION = "an option given twice"
    BARE_GUARD = "a first operand that is no path"
    TOO_FEW_OPERANDS = "too few operands"
    TOO_MANY_OPERANDS = "too many operands"
    UNMODELED_ENTRY = "a value or combination marked unmodeled"
    UNREADABLE_SCRIPT = "an unreadable script"
    UNKNOWN_PROGRAM = "an inner program without a grammar"
    UNMODELED_INNER = "an Unmodeled inner command"
    TOO_DEEP = "commands nested too deep"


class Form(Enum):
    """How an occurrence is written. The first six are exclusive; the last two come on top."""

    ALONE = "alone"
    SEPARATE = "with a separate value"
    ATTACHED = "with an attached value"
    EQUALS = "with = and a value"
    NUMERIC = "as a number"
    DASHLESS = "without its dash"
    CLUSTERED = "in a cluster"
    ABBREVIATED = "abbreviated"


class Occurrence:
    """One use of an option: its flag is in word `start`, and its values end before `stop`."""

    def __init__(self, scope: Scope, flag: Flag, option: Option, start: int) -> None:
        self.scope = scope
        self.flag = flag
        self.option = option
        self.start = start
        self.stop = start + 1
        self.form = Form.ALONE
        self.values: list[str] = []  # A boolean's is "true" or "false".
        self.written = flag.text  # The flag as typed, which may be an abbreviation.
        self.letter = 0  # Where its letter stands in a word that is read letter by letter.
        self.clustered = False  # Its word holds other options too.


class InnerCommand:
    """A wrapper's inner command. `positions` are those of its words, the program's first."""

    def __init__(self, field: str, program: str, positions: list[int], line: "ModelLine") -> None:
        self.field = field
        self.program = program
        self.positions = positions
        self.line = line


class ModelLine:
    """An argv taken apart. An Unmodeled line holds all that was read before the failure."""

    def __init__(self, argv: list[str]) -> None:
        self.argv = argv
        self.reading: Reading = UNMODELED
        self.cause: Cause | None = None
        self.stray = ""  # The flag that is not in scope, if that is the cause,
        self.stray_in_cluster = False  # and whether other letters stand before it.
        self.toolchain = ""
        self.layout: ActionLayout | None = None
        self.spelling: tuple[str, ...] = ()
        self.command_words: list[int] = []
        self.tail = 0  # Where the words after the command words begin.
        self.occurrences: list[Occurrence] = []
        self.standing: dict[str, list[Occurrence]] = {}  # Those not replaced, negated or cancelled.
        self.operands: list[int] = []
        self.separator = -1  # Where the `--` is.
        self.slots: dict[str, list[int]] = {}  # The operands of each slot that has any.
        self.values: dict[str, list[str]] | None = None  # Of each active field, once all are known.
        self.deeds: dict[str, set[Deed]] = {}  # Of each field that holds a script.
        self.commands: list[InnerCommand] = []
