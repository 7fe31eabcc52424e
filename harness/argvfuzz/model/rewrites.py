"""Small edits that may leave a line's meaning alone. Only the model can tell whether they do."""

from collections.abc import Callable
from typing import Final

from argvfuzz.inputs.spelling import spell
from argvfuzz.model.cursor import is_boolean, is_number, takes_nothing
from argvfuzz.model.line import Form, ModelLine, Occurrence
from toolgrammar.schema import Mode, ShortEquals


class Edit:
    """Puts `words` in the place of the words from `start` up to `stop`."""

    def __init__(self, start: int, stop: int, words: list[str]) -> None:
        self.start = start
        self.stop = stop
        self.words = words


class Rewrite:
    """One that leads toward the plainest spelling says what it `undoes`; the others don't."""

    def __init__(
        self, name: str, edits: Callable[[ModelLine], list[Edit]], undoes: str = ""
    ) -> None:
        self.name = name
        self.edits = edits
        self.undoes = undoes


def _lone(line: ModelLine) -> list[Occurrence]:
    """The occurrences that have their words to themselves."""
    return [it for it in line.occurrences if not it.clustered and it.form is not Form.DASHLESS]


def _words(line: ModelLine, it: Occurrence) -> list[str]:
    return line.argv[it.start : it.stop]


def _with_flag(it: Occurrence, flag: str) -> Edit:
    attached = it.form is Form.ATTACHED or it.form is Form.EQUALS
    strips = it.form is Form.EQUALS and it.scope.short_equals is ShortEquals.STRIP
    return Edit(
        it.start, it.start + 1, spell(flag, it.values[:1] if attached else [], True, strips)
    )


def _synonyms(it: Occurrence) -> tuple[str, ...]:
    if it.form is Form.NUMERIC:
        return ()
    return it.option.negations if it.flag.negates else it.option.flags


def _main_flag(flags: tuple[str, ...]) -> str:
    return next((flag for flag in flags if len(flag) > 2), flags[0])


def _dashed_letters(line: ModelLine) -> list[Edit]:
    letters = [it for it in line.occurrences if it.form is Form.DASHLESS]
    words: list[str] = []
    for it in letters:
        words += [it.flag.text] if is_boolean(it.option) else [it.flag.text, *it.values]
    return [Edit(0, max(it.stop for it in letters), words)] if letters else []


def _dashless(line: ModelLine) -> list[Edit]:
    first = line.argv[0] if line.argv else ""
    leads = line.occurrences and line.occurrences[0].start == 0 and line.occurrences[0].letter > 0
    if not leads or not first.startswith("-"):
        return []
    edits = [Edit(0, 1, [first[1:]])]
    letters, values, stop = "", list[str](), 0
    for it in _lone(line):
        if it.start != stop or not it.letter:
            break
        letters, stop = letters + it.flag.text[1], it.stop
        values += [] if is_boolean(it.option) else it.values
    return [*edits, Edit(0, stop, [letters, *values])] if len(letters) > 1 else edits


def _split_cluster(line: ModelLine) -> list[Edit]:
    edits: list[Edit] = []
    for it in line.occurrences:
        if not it.clustered or it.form is Form.DASHLESS:
            continue
        if it.letter == 1:
            edits.append(Edit(it.start, it.start + 1, [line.argv[it.start]]))
        # The last word is always the rest of the cluster, which may have failed to read.
        words = edits[-1].words
        if it.form is Form.ALONE and len(words[-1]) > 2:
            words[-1:] = [words[-1][:2], "-" + words[-1][2:]]
    return edits


def _join_cluster(line: ModelLine) -> list[Edit]:
    edits: list[Edit] = []
    for index in range(1, len(line.occurrences)):
        left, right = line.occurrences[index - 1], line.occurrences[index]
        if left.letter and right.letter and right.start == left.start + 1:
            joined = line.argv[left.start] + line.argv[right.start][1:]
            edits.append(Edit(left.start, right.start + 1, [joined]))
    return edits


def _number_as_flag(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.stop, spell(flag, it.values, it.option.mode is Mode.OPTIONAL))
        for it in line.occurrences
        if it.form is Form.NUMERIC
        for flag in [_main_flag(it.option.flags)]
    ]


def _numeric(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.stop, ["-" + it.values[0]])
        for it in _lone(line)
        if it.option.numeric and it.values and is_number("-" + it.values[0])
    ]


def _full_flag(line: ModelLine) -> list[Edit]:
    return [_with_flag(it, it.flag.text) for it in _lone(line) if it.written != it.flag.text]


def _abbreviate(line: ModelLine) -> list[Edit]:
    edits: list[Edit] = []
    for it in _lone(line):
        prefixes = it.scope.abbreviations_of(it.flag)
        edits += [_with_flag(it, prefix) for prefix in prefixes[:1] + prefixes[1:][-1:]]
    return edits


def _detach(line: ModelLine, form: Form) -> list[Edit]:
    return [
        Edit(it.start, it.start + 1, [it.written, it.values[0]])
        for it in _lone(line)
        if it.form is form and it.option.mode not in (Mode.OPTIONAL, Mode.BOOLEAN_ATTACHED)
    ]


def _attach(line: ModelLine, equals: bool) -> list[Edit]:
    return [
        Edit(it.start, it.start + 2, spell(it.written, it.values[:1], True, equals))
        for it in _lone(line)
        if it.form is Form.SEPARATE and (equals or it.letter)
    ]


def _is_implied(it: Occurrence) -> bool:
    """Whether the occurrence's value is the one that its flag has alone."""
    if it.option.mode is Mode.OPTIONAL or it.option.mode is Mode.OPTIONAL_NEXT:
        return it.values == [""]
    return is_boolean(it.option) and it.values == ["true"]


def _implied_value(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.stop, [it.written])
        for it in _lone(line)
        if it.form is not Form.ALONE and _is_implied(it)
    ]


def _explicit_value(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.stop, spell(it.written, it.values, attached, True))
        for it in _lone(line)
        if it.form is Form.ALONE and _is_implied(it)
        for attached in (False, True)
    ]


def _drop_overridden(line: ModelLine) -> list[Edit]:
    counting = {
        it.start
        for standing in line.standing.values()
        for it in (standing[-1:] if standing[0].option.mode is Mode.NONE else standing)
    }
    return [Edit(it.start, it.stop, []) for it in _lone(line) if it.start not in counting]


def _negate_first(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.start, words)
        for it in _lone(line)
        for negation in it.option.negations[:1]
        for words in ([negation], [*_words(line, it), negation])
    ]


def _give_twice(line: ModelLine) -> list[Edit]:
    return [Edit(it.start, it.start, _words(line, it)) for it in _lone(line)]


def _replace_value(line: ModelLine) -> list[Edit]:
    return [
        Edit(it.start, it.start, spell(it.written, ["false"], True, not it.letter))
        if it.form is not Form.SEPARATE
        else Edit(it.start, it.start, [it.written] + ["false"] * it.option.arity)
        for it in _lone(line)
        if it.option.last_wins and it.written and not takes_nothing(it.flag, it.option)
    ]


def _main_flags(line: ModelLine) -> list[Edit]:
    return [
        _with_flag(it, _main_flag(_synonyms(it)))
        for it in _lone(line)
        if _synonyms(it) and it.flag.text != _main_flag(_synonyms(it))
    ]


def _other_flag(line: ModelLine) -> list[Edit]:
    return [
        _with_flag(it, flag) for it in _lone(line) for flag in _synonyms(it) if flag != it.written
    ]


def _respell_action(line: ModelLine, start: int, stop: int) -> list[Edit]:
    if line.layout is None:
        return []
    first = line.command_words[0] if line.command_words else line.tail
    between = [line.argv[at] for at in range(first, line.tail) if at not in line.command_words]
    return [
        Edit(first, line.tail, [*between, *spelling])
        for spelling in line.layout.usage.spellings[start:stop]
        if spelling != line.spelling
    ]


def _move(line: ModelLine, it: Occurrence, to: int) -> Edit:
    if to <= it.start:
        return Edit(to, it.stop, _words(line, it) + line.argv[to : it.start])
    return Edit(it.start, to, line.argv[it.stop : to] + _words(line, it))


def _global_to_tail(line: ModelLine) -> list[Edit]:
    """Moves each global option that may stand in the tail to there."""
    if not line.command_words:
        return []
    early = [it for it in _lone(line) if it.start < line.tail and it.option.anywhere]
    return [_move(line, it, line.tail) for it in reversed(early)]


def _move_global(line: ModelLine) -> list[Edit]:
    return [
        _move(line, it, position)
        for it in _lone(line)
        if it.option.anywhere or it.option.overrides
        for position in line.command_words
    ]


def _option_first(line: ModelLine) -> list[Edit]:
    first = line.operands[0] if line.operands else len(line.argv)
    return [_move(line, it, first) for it in _lone(line) if it.start > first]


def _option_last(line: ModelLine) -> list[Edit]:
    end = line.separator if line.separator >= 0 else len(line.argv)
    return [_move(line, it, end) for it in _lone(line) if line.tail <= it.start and it.stop < end]


def _swap_options(line: ModelLine) -> list[Edit]:
    lone = _lone(line)
    return [_move(line, lone[index], lone[index - 1].start) for index in range(1, len(lone))]


def _drop_separator(line: ModelLine) -> list[Edit]:
    return [Edit(line.separator, line.separator + 1, [])] if line.separator >= 0 else []


def _add_separator(line: ModelLine) -> list[Edit]:
    if line.separator >= 0:
        return []
    return [Edit(at, at, ["--"]) for at in [*line.operands[:2], len(line.argv)]]


# Those that lead toward the plainest spelling come first, in the order in which they apply.
REWRITES: Final = (
    Rewrite("dashed-letters", _dashed_letters, "a dashless first word"),
    Rewrite("split-cluster", _split_cluster, "a cluster"),
    Rewrite("number-as-flag", _number_as_flag, "a numeric flag"),
    Rewrite("full-flag", _full_flag, "an abbreviation"),
    Rewrite("detach-value", lambda line: _detach(line, Form.ATTACHED), "an attached value"),
    Rewrite("detach-equals", lambda line: _detach(line, Form.EQUALS), "a value after ="),
    Rewrite("implied-value", _implied_value, "a value that the flag implies"),
    Rewrite("drop-overridden", _drop_overridden, "a repeated, replaced or negated option"),
    Rewrite("main-flag", _main_flags, "another flag of the option"),
    Rewrite("global-to-tail", _global_to_tail, "a global option before a command word"),
    Rewrite("main-spelling", lambda line: _respell_action(line, 0, 1), "an alias"),
    Rewrite("option-first", _option_first, "an option after an operand"),
    Rewrite("drop-separator", _drop_separator, "a harmless --"),
    Rewrite("dashless", _dashless),
    Rewrite("join-cluster", _join_cluster),
    Rewrite("numeric", _numeric),
    Rewrite("abbreviate", _abbreviate),
    Rewrite("attach-value", lambda line: _attach(line, False)),
    Rewrite("attach-equals", lambda line: _attach(line, True)),
    Rewrite("explicit-value", _explicit_value),
    Rewrite("negate-first", _negate_first),
    Rewrite("give-twice", _give_twice),
    Rewrite("replace-value", _replace_value),
    Rewrite("other-flag", _other_flag),
    Rewrite("move-global", _move_global),
    Rewrite("alias", lambda line: _respell_action(line, 1, 9)),
    Rewrite("option-last", _option_last),
    Rewrite("swap-options", _swap_options),
    Rewrite("add-separator", _add_separator),
)
