"""Dealing operands to slots. An operand is the index of its word."""

from toolgrammar.effects import any_active
from toolgrammar.reading import Cause, Unmodeled
from toolgrammar.record import Record, as_set
from toolgrammar.scopes import is_dashed
from toolgrammar.tables import Group, Operand, Plan


def fill_slots(record: Record, plan: Plan, operands: list[int], early: int) -> bool:
    """Fill the slots' fields. `early` counts the operands before `--`; it is -1 without one."""
    if early < 0:
        if not plan.hard:
            return _deal(record, plan, plan.slots, operands)
        early = len(operands)
    elif not plan.hard and not plan.soft:
        return _deal(record, plan, plan.slots, operands)
    return _deal(record, plan, plan.left, operands[:early]) and _deal(
        record, plan, plan.right, operands[early:]
    )


def _deal(record: Record, plan: Plan, group: Group, operands: list[int]) -> bool:
    if group.conditional:
        group = Group([slot for slot in group.slots if _is_offered(record, slot, operands)])
    spare = len(operands) - group.required
    dealt = 0
    for slot in group.slots:
        if slot.takes_while is not None:
            extra = 0
            while extra < len(operands) and slot.takes_while.matches(record.args[operands[extra]]):
                extra += 1
        elif spare < 0:
            break
        elif slot.variadic:
            extra = spare
        else:
            extra = 1 if spare and not slot.required else 0
        spare -= extra
        count = extra + 1 if slot.required else extra
        if count:
            if not slot.dashed and _fails_for_dash(record, slot, operands[dealt : dealt + count]):
                return False
            _put(record, slot, operands, dealt, dealt + count)
            dealt += count
    if spare < 0:
        record.failure = Unmodeled(Cause.TOO_FEW_OPERANDS, None, "", plan.name)
    elif spare > 0:
        record.fail(Cause.TOO_MANY_OPERANDS, operands[dealt], plan.name)
    return spare == 0


def _is_offered(record: Record, slot: Operand, operands: list[int]) -> bool:
    if slot.needs and not any_active(slot.needs, record.fields):
        return False
    if slot.first and not (operands and record.args[operands[0]] in slot.first):
        return False
    return not any_active(slot.unless, record.fields)


def _fails_for_dash(record: Record, slot: Operand, operands: list[int]) -> bool:
    for index in operands:
        if is_dashed(record.args[index]):
            record.fail(Cause.DASHED_VALUE, index, slot.name)
            return True
    return False


def _put(record: Record, slot: Operand, operands: list[int], start: int, end: int) -> None:
    args = record.args
    if not slot.variadic and not slot.located:
        record.fields[slot.name] = args[operands[start]]
        return
    values = [args[index] for index in operands[start:end]]
    if slot.located:
        record.locate(slot.name, values if slot.ordered else values.copy(), operands[start:end])
    if not slot.variadic:
        record.fields[slot.name] = values[0]
    else:
        record.fields[slot.name] = tuple(values) if slot.ordered else as_set(values)
