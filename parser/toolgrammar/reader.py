"""Reading an argv, step by step."""

from collections.abc import Callable
from typing import Final

from toolgrammar.effects import ScriptReader, Trigger
from toolgrammar.reading import Action, Cause, Unmodeled
from toolgrammar.record import FAILED, Occurrence, Record
from toolgrammar.scanner import Scanner
from toolgrammar.schema import Deed, Schema
from toolgrammar.slots import fill_slots
from toolgrammar.tables import Plan, Tables

MAX_DEPTH: Final = 8  # Of commands inside one another; the outer line is at 0.
_NO_DEEDS: Final[set[Deed]] = set()
_SYSTEM_FOLDERS: Final = frozenset(
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin"]
)

# Reads an inner command's argv at a depth. None if its program is not known.
ReadInner = Callable[[list[str], int], Action | Unmodeled | None]


def program_name(word: str) -> str:
    """The word without its folder, if that is one of the system's."""
    if "/" not in word:
        return word
    folder, _, name = word.rpartition("/")
    return name if folder in _SYSTEM_FOLDERS else word


class Line(Scanner):
    """The steps that consume words. One that fails returns FAILED or None, and sets `failure`."""

    def choose_action(self, tables: Tables) -> Plan | None:
        """Read all that stands before the tail."""
        args = self.args
        start = self._toolchain() if tables.has_selector else 0
        if start == FAILED:
            return None
        bare = tables.root.plan
        if tables.dashless and bare is not None and args and not start and _is_dashless(args[0]):
            self.tail_start = self.dashless(bare.scope)
            return None if self.tail_start == FAILED else bare
        if tables.only_tail:
            return bare
        index = self._leading_globals(tables, start, len(args))
        plan = None if index == FAILED else self._command_words(tables, index)
        if plan is None:
            return None
        if index > start and not plan.takes_globals:
            self.fail(Cause.GLOBALS_NOT_TAKEN, start, plan.name)
            return None
        if start:
            if plan.selector is None:
                self.fail(Cause.TOOLCHAIN_NOT_TAKEN, 0, plan.name)
                return None
            self.fields[plan.selector.name] = args[0][1:]
            self.locate(plan.selector.name, [args[0][1:]], [0])
        return plan

    def _toolchain(self) -> int:
        word = self.args[0] if self.args else ""
        if len(word) < 2 or not word.startswith("+"):
            return 0
        return self.fail(Cause.TOOLCHAIN_PATH, 0) if "/" in word or "\\" in word else 1

    def _leading_globals(self, tables: Tables, start: int, end: int) -> int:
        index = start
        while index < end and tables.leading.is_option_word(self.args[index]):
            following = self.option_word(tables.leading, self.args[index], index)
            if following == FAILED and tables.root.plan is not None:
                # Reading the earlier words again discards this one, at no cost to other lines.
                self.restore(Record(self.args))
                return self._leading_globals(tables, start, index)
            if following == FAILED:
                return FAILED
            index = following
        return index

    def _command_words(self, tables: Tables, start: int) -> Plan | None:
        """The action with the longest spelling. All candidates lie on one path of the tree."""
        args = self.args
        node = tables.root
        plan = node.plan
        self.tail_start = index = start
        interrupted = False  # An option stands between the command words.
        saved: Record | None = None  # The record as of `plan`, if options were read since.
        while node.branches and 0 <= index < len(args):
            word = args[index]
            branch = node.branches.get(word)
            if branch is not None:
                node = branch
                index += 1
                if node.plan is not None and (node.plan.takes_globals or not interrupted):
                    plan, saved = node.plan, None
                    self.tail_start = index
                    self.spelled = True
            elif index > start and tables.between.is_option_word(word):
                if saved is None and plan is not None:
                    saved = Record(args)
                    saved.restore(self)
                interrupted = True
                index = self.option_word(tables.between, word, index)
            else:
                break
        if saved is not None:
            self.restore(saved)
        if plan is None and index != FAILED:
            if node.plan is not None:
                self._blame_interruption(tables, start, node.plan)
            elif index < len(args):
                self.fail(Cause.NO_ACTION, index)
            else:
                self.failure = Unmodeled(Cause.MISSING_ACTION)
        return plan

    def _blame_interruption(self, tables: Tables, index: int, plan: Plan) -> None:
        while not tables.between.is_option_word(self.args[index]):
            index += 1
        self.fail(Cause.GLOBALS_NOT_TAKEN, index, plan.name)

    def tail(self, plan: Plan) -> list[int] | None:
        """Read the tail's options, and return the indexes of its operands."""
        args = self.args
        scope = plan.scope
        operands: list[int] = []
        index = self.tail_start
        end = len(args)
        while index < end and not plan.verbatim:
            word = args[index]
            # The first test only saves the call for most plain words.
            if (scope.single_dash or (word and word[0] == "-")) and scope.is_option_word(word):
                index = self.option_word(scope, word, index)
                if index == FAILED:
                    return None
            elif word == "--":
                self.early = len(operands)
                index += 1
                break
            elif plan.options_first:
                break
            else:
                operands.append(index)
                index += 1
        while index < end:
            operands.append(index)
            index += 1
        return operands

    def is_path(self, first: int) -> bool:
        """The bare guard: a word that is no path may be a command that the grammar lacks."""
        word = self.args[first]
        if word.startswith(".") or "/" in word:
            return True
        self.fail(Cause.BARE_GUARD, first)
        return False

    def effects(self, plan: Plan) -> int:
        """The mask of the action's own effects."""
        adds = plan.adds
        removes = 0
        for name, value in self.fields.items():
            triggers = plan.triggers.get(name)
            if triggers is None:
                continue
            deeds = self.deeds(name, plan.scripts.get(name)) if plan.scripts else _NO_DEEDS
            if deeds is None:
                return FAILED
            for trigger in triggers:
                if trigger.always or trigger.fires(value, self.fields, deeds):
                    if trigger.unmodeled:
                        return self.fail(Cause.UNMODELED_ENTRY, self._culprit(name, trigger), name)
                    adds |= trigger.adds
                    removes |= trigger.removes
        return adds & ~removes

    def deeds(self, name: str, read: ScriptReader | None) -> set[Deed] | None:
        """What the script does that a field's values make together, in the order of the line."""
        if read is None:
            return _NO_DEEDS
        occurrences = self.occurrences[name]
        deeds = read("\n".join([value for it in occurrences for value in it.values]))
        if deeds is None:
            self.fail(Cause.UNREADABLE_SCRIPT, occurrences[0].indexes[0])
        return deeds

    def _culprit(self, name: str, trigger: Trigger) -> int:
        """The index of the first word that makes an entry fire."""
        culprits = [
            index
            for occurrence in self.occurrences[name]
            for value, index in zip(occurrence.values, occurrence.indexes)  # noqa: B905
            if trigger.satisfied_by(value)
        ]
        return culprits[0]


def _is_dashless(word: str) -> bool:
    return word != "" and not word.startswith("-")


class Reader:
    def __init__(self, schema: Schema, read_inner: ReadInner) -> None:
        self.tables = Tables(schema)
        self.read_inner = read_inner

    def read(
        self,
        args: list[str],
        depth: int = 0,
        read_inner: ReadInner | None = None,
        line: Line | None = None,
    ) -> Action | Unmodeled:
        """One who wants to know more than the reading gives a fresh `line` of the same words."""
        if line is None:
            line = Line(args)
        plan = line.choose_action(self.tables)
        if plan is None:
            return line.failure
        operands = line.tail(plan)
        if operands is None:
            return line.failure
        if plan.guarded and not line.spelled and operands and not line.is_path(operands[0]):
            return line.failure
        if line.lists or line.saw_false:
            line.close_options(plan.ordered)
        if not fill_slots(line, plan, operands, line.early):
            return line.failure
        mask = line.effects(plan)
        if mask == FAILED:
            return line.failure
        effects = self.tables.effects.names(mask)
        if plan.commands:
            return self._with_commands(line, plan, effects, depth, read_inner or self.read_inner)
        return Action(plan.name, line.fields, effects)

    def _with_commands(
        self, line: Line, plan: Plan, effects: frozenset[str], depth: int, read_inner: ReadInner
    ) -> Action | Unmodeled:
        commands: list[tuple[str, Action]] = []
        complete = True
        for field in plan.commands:
            occurrences = line.occurrences.get(field.name, [])
            if field.partial and (field.is_slot or occurrences):
                complete = False
            for occurrence in occurrences:
                inner = self._inner_command(occurrence, depth + 1, read_inner)
                if isinstance(inner, Unmodeled):
                    return inner
                commands.append((program_name(occurrence.values[0]), inner))
                effects = effects | inner.effects
                complete = complete and inner.complete
        return Action(plan.name, line.fields, effects, tuple(commands), complete)

    def _inner_command(
        self, command: Occurrence, depth: int, read_inner: ReadInner
    ) -> Action | Unmodeled:
        program = command.values[0]
        if depth > MAX_DEPTH:
            return Unmodeled(Cause.TOO_DEEP, command.indexes[0], program)
        inner = read_inner(command.values, depth)
        if inner is None:
            return Unmodeled(Cause.UNKNOWN_COMMAND, command.indexes[0], program)
        if isinstance(inner, Action):
            return inner
        at = inner.index
        index = None if at is None else command.indexes[at + 1]
        if inner.cause is Cause.TOO_DEEP and at is not None:
            return Unmodeled(Cause.TOO_DEEP, index, command.values[at + 1])
        return Unmodeled(Cause.INNER_UNMODELED, index, program, inner)
