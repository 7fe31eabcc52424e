"""The C function that takes the place of the one under test, to show its arguments to the probe."""

from argvfuzz.drivers.c.api import Api, Category, Function, Type, declare
from argvfuzz.drivers.c.roles import Argument, Role, classify

NAME = "argvfuzz_function"
_PROBE = """
void argvfuzz_called(void);
void argvfuzz_returned(void);
void argvfuzz_value(const void *, size_t);
void argvfuzz_object(const void *);
void argvfuzz_descriptor(int);
void argvfuzz_file(const void *);
void argvfuzz_buffer(const char *, const void *, size_t);
void argvfuzz_string(const char *, const char *);
void argvfuzz_callback(const char *, const void *);
"""
# C can't forward `...`, but on Linux's 64-bit ABIs surplus arguments carry it through unharmed.
_SURPLUS = [*(f"long word{n}" for n in range(16)), *(f"double real{n}" for n in range(8))]
_TEXT = (Role.STRING, Role.FORMAT, Role.PATH, Role.STRINGS)


def _prototype(function: Function) -> str:
    parameters = [
        f"{_spelling(each.type)} a{place}" for place, each in enumerate(function.parameters)
    ]
    if function.variadic:
        parameters += _SURPLUS
    return f"{_spelling(function.result)} {NAME}({', '.join(parameters) or 'void'})"


def source(api: Api, function: Function) -> str:
    slots = classify(function.parameters, function)
    watched = _carriers(slots)
    arguments = [f"a{slot.place}" for slot in slots]
    arguments += [each.split()[1] for each in _SURPLUS if function.variadic]
    body = ["argvfuzz_called();", *(line for slot in watched for line in _watch(slot, slots))]
    body += [
        f'argvfuzz_callback("{slot.label}", (const void *)a{slot.place});'
        for slot in slots
        if slot.role is Role.CALLBACK
    ]
    call = f"({function.name})({', '.join(arguments)});"
    if function.result.kind is Category.VOID:
        body += [call, "argvfuzz_returned();"]
    else:
        body.append(f"{_spelling(function.result)} result = {call}")
        if watched == slots:  # Data may also arrive by a global, a callback or a descriptor.
            body.append("argvfuzz_value(&result, sizeof result);")
        body += ["argvfuzz_returned();", "return result;"]
    if function.variadic:
        body.insert(1, "argvfuzz_object((const void *)word0);")
    few = all(slot.role in (Role.ENUM, Role.BOOL, Role.FLAGS) for slot in slots)
    return "\n".join(
        [
            *(f"#include {name}" for name in api.includes),
            _PROBE,
            f"const int argvfuzz_variants = {2 if few else 8};",
            f"{_prototype(function)} {{",
            *body,
            "}\n",
        ]
    )


def _carriers(slots: list[Argument]) -> list[Argument]:
    """The arguments that must follow the input. Fuzzed flags around a fixed text are not enough."""
    buffers = [slot for slot in slots if slot.role is Role.BUFFER and slot.type.pointee.const]
    texts = [slot for slot in slots if slot.role in _TEXT]
    objects = [slot for slot in slots if slot.role in (Role.HANDLE, Role.VALUE, Role.FILE)]
    if buffers:
        return buffers + texts
    return texts + objects + [s for s in slots if s.role is Role.BUFFER] if texts else slots


def _watch(slot: Argument, slots: list[Argument]) -> list[str]:
    name = f"a{slot.place}"
    if slot.role is Role.BUFFER and slot.length is not None:
        length = slots[slot.length]
        if length.role is Role.LENGTH and length.type.kind is Category.INTEGER:
            size = f"(size_t)a{length.place} * {slot.type.pointee.size or 1}"
            return [f'argvfuzz_buffer("{slot.label}", {name}, {size});']
    if slot.role in (Role.STRING, Role.FORMAT, Role.PATH) and slot.type.points_to(Category.BYTE):
        return [f'argvfuzz_string("{slot.label}", (const char *){name});']
    if slot.role is Role.DESCRIPTOR:
        return [f"argvfuzz_descriptor({name});"]
    if slot.role is Role.CALLBACK:
        return []
    if slot.type.kind is Category.POINTER:
        file = [f"argvfuzz_file({name});"] if slot.role is Role.FILE else []
        return [f"argvfuzz_object((const void *){name});", *file]
    if slot.type.kind is Category.RECORD:
        return [f"argvfuzz_object(&{name});"]
    return [f"argvfuzz_value(&{name}, sizeof {name});"]


def _spelling(type_: Type) -> str:
    if "[" in type_.spelling and type_.kind is Category.POINTER:
        return declare(f"__typeof__({type_.pointee.spelling})", "*")
    return f"__typeof__({type_.spelling})" if "(" in type_.spelling else type_.spelling
