"""The commands of a shell string, each read by its program's grammar."""

from collections.abc import Callable
from typing import Final

from toolgrammar.reader import MAX_DEPTH, Reader, program_name
from toolgrammar.reading import Action, Cause, Unmodeled, Value
from toolgrammar.shell import builtins
from toolgrammar.shell.cursor import Refusal
from toolgrammar.shell.script import Script
from toolgrammar.shell.syntax import Command, Syntax
from toolgrammar.shell.words import Word

_SHELLS: Final = frozenset(["bash", "dash", "sh"])
_RUNS_PROGRAM: Final = frozenset(["run_program"])


class Commands:
    """Reads one string. `find_reader` gives the reader of a program, for these words after it."""

    def __init__(self, find_reader: Callable[[str, list[str]], Reader | None]) -> None:
        self.find_reader = find_reader
        self.argvs: list[tuple[str, ...]] = []
        self.writes: list[str] = []
        self.unknown: set[str] = set()  # Words as they are written, which stand for others.
        self.expanded = 0
        self.ascii = True

    def read(self, text: str) -> Script | Unmodeled:
        self.ascii = text.isascii()
        whole = self._script(text, True, 0)
        if isinstance(whole, Unmodeled):
            return whole
        argvs, writes = tuple(self.argvs), tuple(self.writes)
        return Script(whole.commands, whole.effects, whole.complete, argvs, writes)

    def _script(self, text: str, bash: bool, depth: int) -> Action | Unmodeled:
        """The reading of a shell that is given this text. An index is a place in the text."""
        syntax = Syntax(text, bash, self.expanded)
        try:
            syntax.script()
        except Refusal as refusal:
            unmodeled: Unmodeled = refusal.args[0]
            return unmodeled
        self.expanded = syntax.expanded
        self.writes.extend(syntax.writes)
        effects = {"write_file"} if syntax.writes else set()
        if syntax.connects:
            effects.add("network")
        complete = syntax.complete
        commands: list[tuple[str, Action]] = []
        for command in syntax.commands:
            reading = self._simple(command, depth)
            if isinstance(reading, Unmodeled):
                return reading
            commands.append(reading)
            effects |= reading[1].effects
            complete = complete and reading[1].complete
        fields: dict[str, Value] = {"command": True, "script": text}
        return Action("run", fields, frozenset(effects), tuple(commands), complete)

    def _simple(self, command: Command, depth: int) -> tuple[str, Action] | Unmodeled:
        assignments, words = command.assignments, command.words
        if not assignments and len(words) > 1 and words[0].shape == "export":
            assignments, words = words[1:], []
        refused = self._check(assignments, words)
        if refused is not None:
            return refused
        unknown = [word.value() for word in assignments if not word.is_known(False)]
        unknown += [word.value() for word in words if not word.is_known(True)]
        self.unknown.update(unknown)
        if assignments:
            words = [Word("env", "env", assignments[0].start, False), *assignments, *words]
        argv = [word.value() for word in words]
        reading = self._program(argv, depth) if assignments else self.command(argv, depth)
        if reading is None:
            return Unmodeled(Cause.NO_GRAMMAR, words[0].start, argv[0])
        if isinstance(reading, Unmodeled):
            word = words[0 if reading.index is None else reading.index + 1]
            return Unmodeled(Cause.SHELL_COMMAND, word.start, argv[0], reading.reason)
        return program_name(argv[0]), _incomplete(reading) if unknown else reading

    def _check(self, assignments: list[Word], words: list[Word]) -> Unmodeled | None:
        """Refuse variables that mean more to the shell than to `env`."""
        for word in assignments:
            name = word.assigned()
            if not name or word.shape[len(name)] != "=" or builtins.is_shell_variable(name):
                return Unmodeled(Cause.SHELL_STATE, word.start, word.value())
        if assignments and words and ("=" in words[0].text or words[0].value() == "-"):
            return Unmodeled(Cause.NO_GRAMMAR, words[0].start, words[0].value())
        if not self.ascii:
            for word in assignments + words:
                if builtins.changes_encoding(word.value()):
                    return Unmodeled(Cause.SHELL_STATE, word.start, word.value())
        return None

    def command(self, argv: list[str], depth: int) -> Action | Unmodeled | None:
        """Read a command, of the shell or of a wrapper. None if its program is not known."""
        if argv[0] in self.unknown:
            return None
        self.argvs.append(tuple(argv))
        index = builtins.steering_word(argv)
        if index != builtins.SOUND:
            return Unmodeled(Cause.SHELL_STATE, index - 1, argv[index])
        if argv[0] == "[" and argv[-1] == "]":
            return self._program(["test", *argv[1:-1]], depth)
        program = program_name(argv[0])
        if program in builtins.PLAIN:
            return _run(argv, frozenset())
        if program in _SHELLS:
            index = builtins.body_index(argv)
            if index != 0:
                return self._body(argv, index, program == "bash", depth + 1)
            # Its commands are in a file, or come on its input.
            reading = self._program([program, *argv[1:]], depth)
            return _incomplete(reading) if isinstance(reading, Action) else reading
        if "/" not in program:
            return self._program([program, *argv[1:]], depth)
        # Elsewhere, a file with a known program's name may well be that program.
        name = program.rpartition("/")[2]
        known = name in _SHELLS or self.find_reader(name, []) is not None
        return None if known else _run(argv, _RUNS_PROGRAM)

    def _program(self, argv: list[str], depth: int) -> Action | Unmodeled | None:
        args = argv[1:]
        reader = self.find_reader(argv[0], args)
        return None if reader is None else reader.read(args, depth, self.command)

    def _body(self, argv: list[str], index: int, bash: bool, depth: int) -> Action | Unmodeled:
        if index < 0:
            return Unmodeled(Cause.UNMODELED_FLAG, -index - 1, argv[-index])
        body = argv[index]
        if body in self.unknown:
            return Unmodeled(Cause.SHELL_SYNTAX, index - 1, body, "a script that is not yet known")
        if depth > MAX_DEPTH:
            return Unmodeled(Cause.TOO_DEEP, index - 1, body)
        reading = self._script(body, bash, depth)
        if isinstance(reading, Unmodeled):
            return Unmodeled(Cause.INNER_UNMODELED, index - 1, body, reading.reason)
        return reading


def _incomplete(reading: Action) -> Action:
    return Action(reading.action, reading.fields, reading.effects, reading.commands, False)


def _run(argv: list[str], effects: frozenset[str]) -> Action:
    return Action("run", {"arguments": tuple(argv[1:])} if len(argv) > 1 else {}, effects)
