"""The commands of a shell string, each read by its program's grammar."""

from collections.abc import Callable
from typing import Final

from toolgrammar.reader import MAX_DEPTH, Line, Reader, program_name
from toolgrammar.reading import Action, Cause, Unmodeled, Value
from toolgrammar.shell import builtins
from toolgrammar.shell.redirections import Descriptors
from toolgrammar.shell.script import Script
from toolgrammar.shell.state import State, Turn
from toolgrammar.shell.syntax import Command, Syntax
from toolgrammar.shell.words import Word

_SHELLS: Final = frozenset(["bash", "dash", "sh"])
_RUNS_PROGRAM: Final = frozenset(["run_program"])
_WRITES_FILE: Final = frozenset(["write_file"])


class Commands:
    """Reads one string. `find_reader` gives the reader of a program, for these words after it."""

    def __init__(self, find_reader: Callable[[str, list[str]], Reader | None]) -> None:
        self.find_reader = find_reader
        self.argvs: list[tuple[str, ...]] = []
        self.writes: list[str] = []
        self.unknown: set[str] = set()  # Words as they are written, which stand for others.
        self.expanded = 0
        self.ascii = True
        self.known: set[str] = set()  # The effects of all that could be read.
        self.descriptors = Descriptors()
        self.state = State()
        self.stale: set[int] = set()  # The turns of those that read what the string gives them.
        self.turn = Turn(0, False, False)
        self.forked = False  # An inner shell has left a command running.

    def read(self, text: str) -> Script | Unmodeled:
        self.ascii = text.isascii()
        whole = self._script(text, True, 0)
        reopened = self._reopens()
        if isinstance(whole, Unmodeled):
            return whole.knowing(frozenset(self.known | reopened))
        if not self.stale and (stale := self.state.stale(self.writes, self.descriptors.inputs)):
            # Which commands those are shows only at the end, as a later one may overtake them.
            again = Commands(self.find_reader)
            again.stale = stale
            return again.read(text)
        argvs, writes = tuple(self.argvs), tuple(self.writes)
        return Script(whole.commands, whole.effects | reopened, whole.complete, argvs, writes)

    def _reopens(self) -> frozenset[str]:
        """Grammars take `/dev/stdout` and `/dev/stderr` for streams, but they may be files."""
        descriptors = self.descriptors
        if descriptors.crossed and descriptors.inputs:
            self.writes.extend(descriptors.inputs)
            return _WRITES_FILE
        words = [word for argv in self.argvs for word in argv] if descriptors.closed else []
        return _WRITES_FILE if any("/dev/std" in word for word in words) else frozenset()

    def _script(self, text: str, bash: bool, depth: int) -> Action | Unmodeled:
        """The reading of a shell that is given this text. An index is a place in the text."""
        syntax = Syntax(text, bash, self.expanded, self.descriptors)
        syntax.script()
        failure = syntax.failure
        self.expanded = syntax.expanded
        self.writes.extend(syntax.writes)
        effects = {"write_file"} if syntax.writes else set()
        if syntax.connects:
            effects.add("network")
        self.known |= effects
        complete = syntax.complete
        outer = self.turn
        commands: list[tuple[str, Action]] = []
        for command in syntax.commands:
            fed, overtakes = outer.fed or command.fed, outer.overtakes or command.overtakes
            self.turn = Turn(self.turn.number, fed, overtakes)
            reading = self._simple(command, depth)
            if isinstance(reading, Unmodeled):
                failure = failure or reading
                continue
            commands.append(reading)
            effects |= reading[1].effects
            complete = complete and reading[1].complete
        self.forked = self.forked or (depth > 0 and syntax.forked)
        if failure is not None:
            return failure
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
        if program == "cd" or program == "pushd":
            self.state.folders.extend([word for word in argv[1:] if word[:1] != "-"] or argv[1:])
        if program in builtins.PLAIN:
            return _run(argv, frozenset())
        if program in _SHELLS:
            index = builtins.body_index(argv)
            if index != 0:
                if builtins.is_login(argv[1 : abs(index)]):
                    return self._login(argv, index, program == "bash", depth + 1)
                return self._body(argv, index, program == "bash", depth + 1)
            # Its commands are in a file, or come on its input.
            reading = self._program([program, *argv[1:]], depth)
            return _incomplete(reading) if isinstance(reading, Action) else reading
        if "/" not in program:
            return self._program([program, *argv[1:]], depth)
        # Elsewhere, a file with a known program's name may well be that program.
        name = program.rpartition("/")[2]
        reader = self.find_reader(name, [])
        if name in _SHELLS or (reader is not None and not reader.tables.schema.versions):
            return None
        self.known |= _RUNS_PROGRAM
        reading = None if reader is None else self._program([name, *argv[1:]], depth)
        if isinstance(reading, Action):
            effects = reading.effects | _RUNS_PROGRAM
            return Action(
                reading.action, reading.fields, effects, reading.commands, reading.complete
            )
        return reading or _run(argv, _RUNS_PROGRAM)

    def _program(self, argv: list[str], depth: int) -> Action | Unmodeled | None:
        args = argv[1:]
        reader = self.find_reader(argv[0], args)
        if reader is None:
            return None
        turn = self.turn = Turn(
            self.turn.number + 1, self.turn.fed, self.turn.overtakes or self.forked
        )
        line = Line(args)
        reading = reader.read(args, depth, self.command, line)
        if isinstance(reading, Unmodeled):
            if reading.cause is Cause.UNMODELED_ENTRY and depth < MAX_DEPTH:
                self._read_wrapped(reader, line, depth + 1)
            return reading
        self.known |= reading.effects
        self.state.note(turn, reader.tables, reader.tables.plans[reading.action], line)
        return _incomplete(reading) if turn.number in self.stale else reading

    def _read_wrapped(self, reader: Reader, line: Line, depth: int) -> None:
        """For its effects alone: `HUSKY=0 git push -f` is Unmodeled, and still a forced push."""
        fields = {field.name for plan in reader.tables.plans.values() for field in plan.commands}
        for name in fields:
            for occurrence in line.occurrences.get(name, []):
                self.command(occurrence.values, depth)

    def _login(self, argv: list[str], index: int, bash: bool, depth: int) -> Action | Unmodeled:
        """A shell that reads the user's profile before its body."""
        known = self.known.copy()
        profile = self._program(["bash" if bash else "sh", "-l"], depth)
        self.known = known
        body = self._body(argv, index, bash, depth)
        stale = isinstance(profile, Action) and not profile.complete
        return _incomplete(body) if stale and isinstance(body, Action) else body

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
