"""How a wrong reading differs from the right one, in words that hold for any action or option."""

from argvfuzz.model.line import Cause, ModelLine
from argvfuzz.model.reading import UNMODELED, Reading
from argvfuzz.model.scope import ActionLayout
from toolgrammar.schema import Kind


def innermost(line: ModelLine) -> ModelLine:
    """The command, at any depth, that makes a line Unmodeled."""
    while line.cause is Cause.UNMODELED_INNER:
        line = line.commands[-1].line
    return line


def difference(line: ModelLine, right: Reading, wrong: Reading) -> tuple[str, str]:
    """The shape of the first difference, and its particulars."""
    if right is UNMODELED:
        cause = innermost(line).cause
        why = "what makes it Unmodeled" if cause is None else cause.value
        return f"the line is read in spite of {why}", f"as {wrong.action}"
    if wrong is UNMODELED:
        return "a modeled line is Unmodeled", f"it is {right.action}"
    if right.action != wrong.action:
        return "the action is wrong", f"{wrong.action} for {right.action}"
    if right.fields != wrong.fields:
        return _fields(line.layout, right.fields, wrong.fields)
    if [name for name, _ in right.commands] != [name for name, _ in wrong.commands]:
        return "the inner commands are wrong", " ".join(name for name, _ in right.commands)
    for index, command in enumerate(line.commands[: len(right.commands)]):
        if not right.commands[index][1].same(wrong.commands[index][1]):
            return difference(command.line, right.commands[index][1], wrong.commands[index][1])
    if right.effects - wrong.effects:
        return "an effect is missing", min(right.effects - wrong.effects)
    if wrong.effects - right.effects:
        return "an effect is added", min(wrong.effects - right.effects)
    return "completeness is wrong", f"complete should be {str(right.complete).lower()}"


def _fields(
    layout: ActionLayout | None, right: dict[str, object], wrong: dict[str, object]
) -> tuple[str, str]:
    """An option's field goes before an operand's: a misread option shifts the operands too."""
    names = sorted(name for name in right | wrong if right.get(name) != wrong.get(name))
    options = [name for name in names if layout is not None and name in layout.options]
    name = (options or names)[0]
    if layout is None or not options:
        subject = "an operand"
    elif layout.kinds[name] is Kind.BOOL or layout.kinds[name] is Kind.COUNT:
        subject = "a switch"
    else:
        subject = "an option's value"
    found, wanted = wrong.get(name), right.get(name)
    shown = ["absent" if value is None else repr(value) for value in (found, wanted)]
    how = "altered" if _count(found) == _count(wanted) else "misplaced"
    return f"{subject} is {how}", f"{name} is {shown[0]}, and should be {shown[1]}"


def _count(value: object) -> int:
    return len(value) if isinstance(value, tuple) else int(value is not None)
