"""Arguments that need no other function of the library: numbers, buffers, strings and files."""

from collections.abc import Callable
from dataclasses import dataclass, field

from argvfuzz.drivers.c import callbacks, constants
from argvfuzz.drivers.c.api import Api, Category, Function, Type, declare, words
from argvfuzz.drivers.c.program import DriverStep, Program
from argvfuzz.drivers.c.roles import DATA, IN, OUT, WRITES, Argument, Role, vocabulary
from argvfuzz.drivers.choices import CRASHES, IDLE, LEAKS, Choices

_SETTINGS = vocabulary("encoding enc charset url base locale lang ns namespace vfs engine propq")
_SIZES = vocabulary("size len length cap capacity count depth max n width height")
_PLACES = vocabulary("offset off pos position start startoffset begin from")
_QUIET = vocabulary("verbosity verbose debug reserved unused")
_LIMITS = vocabulary("memlimit limit")
_MEMORY_LIMIT = "1 << 26"
_CAPACITY = 4096
_PADDING = "size + 512"  # For a buffer whose length is fixed, or is that of another.


@dataclass
class CallDraft:
    """One call in the making, or the fields of one struct."""

    function: Function
    slots: list[Argument]
    is_target: bool
    wants_data: bool
    values: dict[int, str] = field(default_factory=dict)
    after: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        values = [self.values[slot.place] for slot in self.slots]
        if self.function.variadic and self.slots and self.slots[-1].role is not Role.FORMAT:
            values.append("NULL")
        return f"{self.function.name}({', '.join(values)})"


class Arguments:
    def __init__(self, api: Api, program: Program, choices: Choices, documents: str) -> None:
        self._api, self._program, self._choices = api, program, choices
        self._documents = documents
        self.notes: list[str] = []
        self.guessed = False

    def make(self, call: CallDraft, slot: Argument) -> str:
        """The value of a slot. That of its length goes into the call."""
        makers: dict[Role, Callable[[CallDraft, Argument], str]] = {
            Role.BUFFER: self._buffer,
            Role.OUTPUT: self._output,
            Role.STRING: self._string,
            Role.STRINGS: self._strings,
            Role.FORMAT: self._format,
            Role.PATH: self._path,
            Role.FILE: self._file,
            Role.DESCRIPTOR: self._descriptor,
            Role.CALLBACK: self._callback,
            Role.OUT: self._out,
            Role.USER_DATA: lambda call, slot: "NULL",
        }
        return makers.get(slot.role, self._number)(call, slot)

    def variable(self, type_: Type, wish: str, value: str) -> str:
        name = self._program.name(wish)
        self._program.steps.append(DriverStep([f"{declare(type_.bare, name)} = {value};"]))
        return name

    def _buffer(self, call: CallDraft, slot: Argument) -> str:
        element, zeros = slot.element, "0"
        if slot.length is None:
            zeros = str(slot.type.count * element.size) if slot.type.count else _PADDING
            if not slot.type.count and call.is_target:
                self.notes.append(f"{slot.label} has no known length: it is padded with zeros")
        elif element.kind is Category.BYTE:
            length = call.slots[slot.length]
            # Such a number may be no length, or only a bound, and the buffer then a string.
            unsure = length.says(vocabulary("max maxlen")) or not length.name
            unsure = unsure and element.key == "char" and length.type.key != "unsigned long"
            if unsure or (
                length.type.points_to(Category.INTEGER) and slot.type.points_to(Category.BYTE)
            ):
                zeros = "1"
            elif "terminat" in call.function.comment or length.says(vocabulary("max maxlen n")):
                zeros = self._choices.pick(f"end of {slot.label}", ["0", "1"], CRASHES)
        name, size = self._program.piece(slot.name, _pointer_to(element), zeros)
        return self._sized(
            call, slot, name, size if element.size < 2 else f"{size} / sizeof *{name}"
        )

    def _output(self, call: CallDraft, slot: Argument) -> str:
        program = self._program
        name = program.name(slot.name, "output")
        if slot.length is None:
            count = str(slot.type.count or f"16 * size + {_CAPACITY}")
            if not slot.type.count and call.is_target:
                self.notes.append(f"{slot.label} has no known capacity: it gets {count}")
        elif call.is_target and self._fuzzes_numbers():
            count = program.name(f"{name}_capacity")
            value = f"{_CAPACITY} - take_number(&input, 2) % {_CAPACITY}"
            program.numbers.append(f"size_t {count} = {value};")
        else:
            count = str(16 * _CAPACITY)
        unit = f"sizeof *{name}" if slot.element.size > 1 else "1"
        line = f"{_pointer_to(slot.element)}{name} = calloc({count}, {unit});"
        program.steps.append(DriverStep([line], cleanup=[f"free({name});"]))
        return self._sized(call, slot, name, count)

    def _sized(self, call: CallDraft, slot: Argument, name: str, count: str) -> str:
        if slot.length is not None:
            length = call.slots[slot.length]
            if length.type.points_to(Category.INTEGER):
                count = "&" + self.variable(length.type.pointee, length.name or "length", count)
            elif length.type.kind is Category.POINTER:
                count = f"{name} + {count}"
            call.values[slot.length] = count
        if slot.type.points_to(Category.POINTER):
            return "&" + self.variable(slot.type.pointee, f"{name}_cursor", name)
        return name

    def _string(self, call: CallDraft, slot: Argument) -> str:
        if slot.says(vocabulary("mode")) and len(call.slots) > 1:
            return '"wb"' if self._writes(call, slot) else '"rb"'
        others = [each for each in call.slots if each.role in DATA and each is not slot]
        if (slot.says(_SETTINGS) and others) or not call.wants_data:
            label = f"{slot.label} of {call.function.name}"
            if self._choices.pick(label, [True, False], CRASHES | IDLE, call.function.name):
                return "NULL"
        return self._program.piece(slot.name or "text", _pointer_to(slot.element), "1")[0]

    def _format(self, call: CallDraft, slot: Argument) -> str:
        return '"%s", ' + self._program.piece("text", "char *", "1")[0]

    def _strings(self, call: CallDraft, slot: Argument) -> str:
        program = self._program
        text, size = program.piece("line", "char *", "1")
        length = None if slot.length is None else call.slots[slot.length]
        named = slot.name + (length.name if length else "")
        is_argv = "argv" in named or "argc" in named or named in ("", "avac")
        name = program.name("argv" if is_argv else slot.name, "words")
        count = program.name("argc" if is_argv else "count")
        first = '"fuzz"' if is_argv else "NULL"
        lines = [
            f"int {count};",
            f"char **{name} = split_words({text}, {size}, {first}, &{count});",
        ]
        if is_argv:
            program.has_command_line = True
            program.includes.insert(0, "<getopt.h>")
            lines.append(
                "optind = 0;  // getopt keeps its place from one command line to the next."
            )
        program.steps.append(DriverStep(lines, cleanup=[f"free({name});"]))
        if length:
            call.values[length.place] = "&" * (length.type.kind is Category.POINTER) + count
        if slot.element.kind is Category.POINTER:
            return "&" + self.variable(slot.type.pointee, f"{name}_cursor", f"(void *){name}")
        return f"(void *){name}" if "const" in slot.type.spelling else name

    def _path(self, call: CallDraft, slot: Argument) -> str:
        content: tuple[str, str] = ('""', "0")
        if call.wants_data and not self._writes(call, slot):
            content = self._program.piece("content", "void *", "0")
        name = self._program.name("path")
        line = f"char *{name} = temporary_file({', '.join(content)});"
        self._program.steps.append(
            DriverStep([line], cleanup=[f"remove({name});", f"free({name});"])
        )
        return name

    def _file(self, call: CallDraft, slot: Argument) -> str:
        opening = 'fopen("/dev/null", "w")'
        if not self._writes(call, slot):
            content, size = self._program.piece("content", "void *", "0")
            opening = f'fmemopen({content}, {size}, "r")'
        name = self._program.name(slot.name, "file")
        closes = self._choices.pick(f"close {name}", [True, False], CRASHES, "fclose")
        step = DriverStep([f"FILE *{name} = {opening};"], name, [f"fclose({name});"] * closes)
        self._program.steps.append(step)
        return name

    def _descriptor(self, call: CallDraft, slot: Argument) -> str:
        path, name = self._path(call, slot), self._program.name("descriptor")
        self._program.includes[:0] = ["<fcntl.h>", "<unistd.h>"]
        step = DriverStep([f"int {name} = open({path}, O_RDWR);"], cleanup=[f"close({name});"])
        self._program.steps.append(step)
        return name

    def _writes(self, call: CallDraft, slot: Argument) -> bool:
        verbs = WRITES.intersection(words(call.function.name)) - {"get", "digest", "to"}
        return slot.says(OUT) or (bool(verbs) and not slot.says(IN))

    def _callback(self, call: CallDraft, slot: Argument) -> str:
        if callbacks.is_optional(slot):
            return "NULL"
        program, result = self._program, slot.type.pointee.pointee
        status = 0
        if result.kind in (Category.INTEGER, Category.BOOL, Category.ENUM):
            statuses = [1, 0] if result.kind is Category.BOOL else [0, 1]
            status = self._choices.pick("status of callbacks", statuses, CRASHES | IDLE | LEAKS)
        name = program.name(f"on_{slot.name or 'call'}")
        fed = program.takes_bytes or any(each.role in DATA for each in call.slots)
        callback = callbacks.write(slot, name, status, may_read=not fed)
        program.functions.append(callback.text)
        if callback.reads:
            content, size = program.piece("content", "uint8_t *", "0")
            program.steps.append(DriverStep([f"unread = (Input){{{content}, {size}}};"]))
            # The argument that is handed back to the callback says where the data is.
            for each in call.slots:
                if each.role is Role.USER_DATA:
                    call.values[each.place] = "&unread"
        return name

    def _out(self, call: CallDraft, slot: Argument) -> str:
        limits = slot.says(_LIMITS) and slot.type.pointee.size >= 4
        return "&" + self.variable(slot.type.pointee, slot.name, _MEMORY_LIMIT if limits else "0")

    def _number(self, call: CallDraft, slot: Argument) -> str:
        named = None
        if slot.role is not Role.BOOL and slot.type.kind is not Category.FLOAT:
            documents = f"{call.function.comment}\n{self._documents}"
            named = constants.family(self._api, call.function, slot, documents)
        beside_data = any(each.role in DATA for each in call.slots)
        if slot.says(_QUIET) or (slot.says(_PLACES) and beside_data):
            return "0"
        if slot.says(_LIMITS) and slot.type.size >= 4 and not call.is_target:
            return _MEMORY_LIMIT
        if not (call.is_target and self._fuzzes_numbers()):
            return self._fixed(call, slot, named)
        program = self._program
        name = program.name(slot.name, "number")
        if slot.role is Role.BOOL:
            value = "take_number(&input, 1) & 1"
        elif named and named.bits:
            value = f"take_number(&input, {min(4, slot.type.size)}) & ({' | '.join(named.names)})"
        elif named:
            table = program.name(f"{name}_values")
            declaration = declare(slot.type.bare, f"{table}[]")
            program.numbers.append(f"static const {declaration} = {{{', '.join(named.names)}}};")
            value = f"{table}[take_number(&input, 1) % {len(named.names)}]"
        elif slot.role is Role.FLAGS and len(call.slots) > 1:
            self.notes.append(f"no flags were found for {slot.label}: it is 0")
            return "0"
        else:
            value = self._any_number(call, slot)
        program.numbers.append(f"{declare(slot.type.bare, name)} = {value};")
        return name

    def _any_number(self, call: CallDraft, slot: Argument) -> str:
        if slot.type.kind is Category.FLOAT:
            return "(int64_t)take_number(&input, 8) / 65536.0"
        # Alone, a number is the data. Beside a pointer it may well be a bound on it.
        if not any(each.type.kind is Category.POINTER for each in call.slots):
            return f"take_number(&input, {1 if slot.says(_SIZES) else min(8, slot.type.size)})"
        self.guessed = self.guessed or slot.says(_SIZES) or not slot.name
        self.notes.append(f"the range of {slot.label} is not known: it gets 0 to 255")
        return "take_number(&input, 1)"

    def _fixed(
        self, call: CallDraft, slot: Argument, named: constants.ConstantFamily | None
    ) -> str:
        if named and not named.bits:
            return next((name for name in named.names if "DEFAULT" in name), named.names[0])
        if slot.role is not Role.NUMBER:
            return "0"
        options = ["32", "1", "0"] if slot.says(_SIZES) and not call.is_target else ["1", "0"]
        options = options if slot.name else options[::-1]
        label = f"{slot.label} of {call.function.name}"
        value = self._choices.pick(label, options, CRASHES | IDLE, call.function.name)
        self.notes.append(f"the range of {label} is not known: it is {value}")
        return value

    def _fuzzes_numbers(self) -> bool:
        return self._choices.pick("numbers", [True, False], CRASHES | LEAKS)


def _pointer_to(element: Type) -> str:
    hides_const = element.const and element.bare == element.spelling
    return f"{element.key if hides_const else element.bare} *"
