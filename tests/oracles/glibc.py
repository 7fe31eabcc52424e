"""An outside opinion: how glibc's getopt_long reads an action's options and operands."""

import ctypes
import platform

from argvfuzz.model.line import Form
from toolgrammar.schema import Kind, Mode

AVAILABLE = platform.libc_ver()[0] == "glibc"

HAS_ARG = {Mode.NONE: 0, Mode.COUNT: 0, Mode.REQUIRED: 1, Mode.OPTIONAL: 2}
OPERAND = 1
FIRST_LONG_CODE = 256


class LongOption(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("has_arg", ctypes.c_int),
        ("flag", ctypes.c_void_p),
        ("val", ctypes.c_int),
    )


def raw(word):
    return word.encode("utf-8", "surrogateescape")


def text(data):
    return data.decode("utf-8", "surrogateescape")


def has_arg(flag):
    return 0 if flag.negates or flag.option is None else HAS_ARG.get(flag.option.mode, 0)


def is_letter(flag):
    return len(flag) == 2 and flag.isascii() and flag[1].isprintable() and flag[1] not in ":;?"


class Getopt:
    """One action's tail as getopt_long's tables."""

    def __init__(self, layout):
        self.libc = ctypes.CDLL(None)
        self.meanings = {}
        # "-" reports each operand in its place; "+" stops at the first.
        self.letters = "+" if layout.usage.options_first or layout.has_rest else "-"
        codes, long = {}, []
        for flag in layout.tail.flags.values():
            if flag.text.startswith("--"):
                # Flags with one code don't make each other's abbreviations ambiguous.
                meaning = (flag.option.name, flag.negates) if flag.option else flag.text
                code = codes.setdefault(meaning, FIRST_LONG_CODE + len(codes))
                long.append(LongOption(raw(flag.text[2:]), has_arg(flag), None, code))
                self.meanings[code] = flag
            elif is_letter(flag.text):
                self.letters += flag.text[1] + ":" * has_arg(flag)
                self.meanings[ord(flag.text[1])] = flag
        self.long = (LongOption * (len(long) + 1))(*long)

    def read(self, words):
        """Each option's flag and value, and the operands; None if getopt_long refuses."""
        argv = (ctypes.c_char_p * (len(words) + 2))(b"program", *map(raw, words))
        optind = ctypes.c_int.in_dll(self.libc, "optind")
        optarg = ctypes.c_char_p.in_dll(self.libc, "optarg")
        optind.value = ctypes.c_int.in_dll(self.libc, "opterr").value = 0
        arguments = (len(words) + 1, argv, raw(self.letters), self.long, None)
        options, operands = [], []
        while (code := self.libc.getopt_long(*arguments)) != -1:
            if code == OPERAND:
                operands.append(text(optarg.value))
            elif code in self.meanings and self.meanings[code].option:
                options.append((self.meanings[code], text(optarg.value or b"")))
            else:
                return None
        return options, operands + [text(word) for word in argv[optind.value : len(words) + 1]]


class Opinion:
    def __init__(self, model):
        self.model = model
        self.getopts = {}
        self.compared = 0

    def objection(self, argv, reading):
        """How getopt_long differs from a parser's reading, if it can judge the line at all."""
        line = self.model.read(argv)
        if line.cause is not None or self.model.schema.single_dash or line.toolchain:
            return None
        start = line.tail if line.spelling else 0
        if not all(it.start >= start and expressible(it) for it in line.occurrences):
            return None
        layout = line.layout
        if layout.usage.verbatim:
            return None
        if layout not in self.getopts:
            self.getopts[layout] = Getopt(layout)
        self.compared += 1
        result = self.getopts[layout].read(argv[start:])
        if result is None:
            return "getopt_long refuses the line"
        options, operands = result
        if operands != [argv[position] for position in line.operands]:
            return f"getopt_long has the operands {operands}, and the model has others"
        fields = reading.as_dict()["fields"]
        slots = [fields.pop(slot.name, []) for slot in layout.usage.slots]
        in_slots = {word for it in slots for word in (it if isinstance(it, list) else [it])}
        if (fields, in_slots) != (option_fields(options), set(operands)):
            return f"getopt_long has {option_fields(options)} and {operands}"
        return None


def expressible(occurrence):
    flag, option = occurrence.flag, occurrence.option
    if occurrence.form in (Form.NUMERIC, Form.DASHLESS):
        return False
    if not flag.text.startswith("--") and (
        occurrence.form is Form.EQUALS or not is_letter(flag.text)
    ):
        return False
    return flag.negates or (option.mode in HAS_ARG and option.arity == 1)


def option_fields(options):
    """The fields that a program keeps, given these options in this order."""
    fields = {}
    for flag, value in options:
        name, kind = flag.option.name, flag.option.kind
        if flag.negates:
            fields.pop(name, None)
            continue
        if kind is Kind.SET:
            fields[name] = sorted({*fields.get(name, []), value})
        elif kind is Kind.COUNT:
            fields[name] = fields.get(name, 0) + 1
        else:
            fields[name] = True if kind is Kind.BOOL else value
        for cancelled in flag.option.cancels:
            fields.pop(cancelled, None)
    return fields
