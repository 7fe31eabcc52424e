"""A driver from a signature: make the objects, call the function, release everything."""

import re
from dataclasses import replace

from argvfuzz.drivers.c.api import Api, Category, Function, Type, declare, words
from argvfuzz.drivers.c.arguments import Arguments, CallDraft
from argvfuzz.drivers.c.lifecycle import BORROWS, PARSES, Lifecycle, ObjectUse, releases, says
from argvfuzz.drivers.c.program import DriverStep, Program
from argvfuzz.drivers.c.roles import IN, OUT, Argument, Role, classify, vocabulary
from argvfuzz.drivers.choices import CRASHES, IDLE, LEAKS, Choices, search
from argvfuzz.drivers.subject import Draft, Drafts
from argvfuzz.drivers.verdict import Fault

_DEEPEST = 3
_OPTIONAL = vocabulary(
    "allocator alloc afs memory mem options opts settings config params engine impl dict parent "
    "ccontext gcontext mcontext libctx cancellable"
)
_NON_ZERO_IS_SUCCESS = re.compile(
    r"\b(1|true|non-?zero) (if|on|for|upon) (the function )?succe|\b(0|false) on (error|fail)",
    re.IGNORECASE,
)
_ANY = CRASHES | IDLE | LEAKS


def drafts(api: Api, target: Function, documents: str) -> Drafts:
    lifecycle = Lifecycle(api, target)
    return search(lambda choices: _CWriter(api, lifecycle, choices, documents).write(target))


class _CWriter:
    def __init__(self, api: Api, lifecycle: Lifecycle, choices: Choices, documents: str) -> None:
        self._api, self._lifecycle, self._choices = api, lifecycle, choices
        self._program = Program(api)
        self._arguments = Arguments(api, self._program, choices, documents)
        self._held: dict[str | None, str] = {}  # The latest object of each kind.
        self._making: list[str | None] = []

    def write(self, target: Function) -> Draft:
        self._initialise_library()
        call = self._call(target, {}, is_target=True, wants_data=True)
        if not self._program.takes_bytes:
            self._feed(call)
        self._finish(call)
        notes = tuple(dict.fromkeys(self._arguments.notes))
        return Draft(str(self._program), notes, self._arguments.guessed)

    def _initialise_library(self) -> None:
        options = [*self._lifecycle.global_initialisers(), None]
        if use := self._choices.pick("library", options, _ANY):
            lines = ["static int ready;", f"if (!ready) {use.function.name}();", "ready = 1;"]
            self._program.steps.append(DriverStep(lines))

    def _call(
        self, function: Function, given: dict[int, str], *, is_target: bool, wants_data: bool
    ) -> CallDraft:
        call = CallDraft(
            function, self._lifecycle.slots(function), is_target, wants_data, dict(given)
        )
        for slot in call.slots:
            if slot.place in call.values or slot.role is Role.LENGTH:
                continue
            if slot.role is Role.HANDLE:
                value = self._handle(call, slot)
            elif slot.role is Role.VALUE:
                value = self._struct(call, slot, slot.type)
            elif slot.role is Role.RESULT:
                value = self._result(call, slot)
            else:
                value = self._arguments.make(call, slot)
            call.values[slot.place] = value
        for slot in call.slots:
            call.values.setdefault(slot.place, "0")
        return call

    def _finish(self, call: CallDraft) -> None:
        """Make the call, and release what it returns."""
        result = call.function.result
        step = DriverStep([f"{call};"], cleanup=call.after)
        is_main = call.is_target and self._program.has_command_line
        if is_main and self._choices.pick("exits", [False, True], frozenset({Fault.EXIT})):
            self._program.includes += ["<sanitizer/lsan_interface.h>", "<setjmp.h>"]
            step.lines = [
                "__lsan_disable();  // What is allocated when a program exits is no leak.",
                "catch_exit();",
                f"if (!setjmp(after_call)) {call};",
                "in_call = 0;",
                "__lsan_enable();",
            ]
        elif result.kind in (Category.POINTER, Category.RECORD):
            name = self._program.name("result")
            if release := self._release_returned(call, result, name):
                step = DriverStep(
                    [f"{declare(result.bare, name)} = {call};"], None, [release, *call.after]
                )
        self._program.steps.append(step)

    def _release_returned(self, call: CallDraft, type_: Type, name: str) -> str | None:
        function = call.function
        if type_.kind is Category.RECORD:
            return self._release_struct(type_, name, function, by_default=True)
        alike = [slot for slot in call.slots if slot.type.key == type_.key]
        gives_back = any(slot.role in _WRITTEN and not slot.element.const for slot in alike)
        owners = [slot for slot in call.slots if call.values[slot.place] != "NULL"]
        lends = says(function, BORROWS) and any(slot.role is Role.HANDLE for slot in owners)
        borrowed = type_.pointee.const or gives_back or lends
        release = self._release(type_, name, function, by_default=not borrowed)
        return release and f"if ({name}) {release}"

    def _result(self, call: CallDraft, slot: Argument) -> str:
        pointer = slot.type.pointee
        if pointer.handle and pointer.key == call.function.result.key:
            return "NULL"  # It would get the result a second time.
        name = self._arguments.variable(pointer, slot.name or "out", "NULL")
        borrowed = pointer.pointee.const or re.search("end|tail|rest|next|pos", slot.name.lower())
        if release := self._release(pointer, name, call.function, by_default=not borrowed):
            call.after.append(f"if ({name}) {release}")
        return f"&{name}"

    def _handle(self, call: CallDraft, slot: Argument) -> str:
        type_, function = slot.type, call.function
        if not call.is_target and type_.handle in self._held:
            return self._held[type_.handle]
        is_first = not any(each.role is Role.HANDLE for each in call.slots[: slot.place])
        has_data = self._lifecycle.takes_data(function)
        # A function that parses is given its data; one that looks or prints needs it in the object.
        looks = type_.pointee.const or says(function, BORROWS) or (slot.place > 0 and not has_data)
        is_fed = says(function, PARSES) and bool(self._lifecycle.feeders(type_, surely=True))
        with_data = call.wants_data and (looks or not (has_data or is_fed))
        makers = []
        if type_.handle not in self._making and len(self._making) < _DEEPEST:
            makers = self._lifecycle.makers(type_, with_data and not self._is_stream(type_))
        options: list[ObjectUse | str] = [*makers]
        if type_.pointee.size:
            filled_by_call = not type_.pointee.const and (slot.place > 0 or says(function, _FILLS))
            inits = [use for use in makers if use.place == 0 and len(use.function.parameters) == 1]
            options.insert(0 if filled_by_call and not inits else len(options), "zeroed")
        said = set(words(f"{slot.name} {type_.spelling}"))
        if not _OPTIONAL.isdisjoint(said) and (slot.place or not call.is_target):
            options.insert(0, "NULL")
        elif not options or not is_first or not call.is_target:
            options.append("NULL")
        label = f"{slot.label} of {function.name}"
        choice = self._choices.pick(label, options, _ANY, function.name)
        if choice == "NULL":
            self._arguments.notes.append(f"{label} is NULL")
            return "NULL"
        if isinstance(choice, str):
            name = self._struct(call, slot, type_.pointee)
            value = name if type_.count == 1 else f"&{name}"
        else:
            self._making.append(type_.handle)
            value = self._make(call, slot, choice, with_data)
            self._making.pop()
        self._held[type_.handle] = value
        return value

    def _make(self, user: CallDraft, slot: Argument, maker: ObjectUse, with_data: bool) -> str:
        function, place = maker.function, maker.place
        name = self._program.name(slot.name, "object")
        made = function.result if place is None else function.parameters[place].type
        given = {} if place is None else {place: f"&{name}"}
        call = self._call(function, given, is_target=False, wants_data=with_data)
        released = not (user.is_target and releases(user.function))
        if place is not None and made.handle:
            struct = made.pointee
            guard = self._success(call)
            lines = [f"{declare(struct.bare, name)} = {{0}};", *([] if guard else [f"{call};"])]
            release = self._release_struct(struct, name, function, by_default=released)
            step, value = DriverStep(lines, guard), f"&{name}"
        else:
            if place is None:
                lines = [f"{declare(made.bare, name)} = {call};"]
            else:
                made = made.pointee
                lines = [f"{declare(made.bare, name)} = NULL;", f"{call};"]
            owned = released and not made.pointee.const
            release = self._release(made, name, function, by_default=owned)
            step, value = DriverStep(lines, name), name
        step.cleanup = [release] if release else []
        self._program.steps += [DriverStep([], cleanup=call.after), step]
        if user.is_target and self._is_stream(slot.type):
            self._fill(user, slot.type.pointee, f"{name}{'.' if value != name else '->'}", True)
        return value

    def _success(self, call: CallDraft) -> str | None:
        """The test that a call which can fail has not."""
        function = call.function
        if len(call.slots) == 1 or function.result.kind is Category.VOID:
            return None
        truthy = function.result.kind in (Category.BOOL, Category.POINTER)
        truthy = truthy or bool(_NON_ZERO_IS_SUCCESS.search(function.comment))
        tests = [f"{call} != 0", f"{call} == 0"][:: 1 if truthy else -1]
        return self._choices.pick(f"success of {function.name}", tests, _ANY, function.name)

    def _is_stream(self, type_: Type) -> bool:
        """Whether the caller sets the input and the output as fields of the struct."""
        fields = classify(self._api.records.get(type_.pointee.key, ()))
        sized = [each for each in fields if each.length is not None]
        return any(each.says(IN) for each in sized) and any(each.says(OUT) for each in sized)

    def _struct(self, call: CallDraft, slot: Argument, struct: Type) -> str:
        """A struct of zeros, but for its callbacks and for the buffers that it describes."""
        name = self._arguments.variable(struct, slot.name or "object", "{0}")
        is_read = struct.const or slot.role is Role.VALUE or slot.says(IN)
        has_data = self._lifecycle.takes_data(call.function)
        with_data = call.wants_data and (is_read or slot.says(OUT) or slot.place == 0)
        with_data = with_data and (not has_data or is_read)
        if with_data:
            with_data = self._choices.pick(f"fields of {name}", [True, False], CRASHES | LEAKS)
        filled = self._fill(call, struct, f"{name}.", with_data)
        if not is_read:
            release = self._release_struct(struct, name, call.function, by_default=not filled)
            call.after += [release] if release else []
        return name

    def _fill(self, user: CallDraft, struct: Type, prefix: str, with_data: bool) -> bool:
        """Set the fields that are understood. Says whether any now points at our memory."""
        fields = classify(self._api.records.get(struct.key, ()))
        call = replace(user, slots=fields, values={}, after=[])
        wanted = [
            each
            for each in fields
            if with_data
            and each.role in (Role.BUFFER, Role.OUTPUT, Role.STRING)
            and not each.type.count
            and (each.length is not None or (struct.const and each.role is Role.STRING))
        ]
        stream = any(each.says(IN) for each in wanted)
        wanted = [each for each in wanted if not stream or each.says(IN | OUT)]
        for each in [*wanted, *(f for f in fields if f.role is Role.CALLBACK and not stream)]:
            call.values[each.place] = self._arguments.make(call, each)
        version = f"{struct.bare.split()[-1]}_version".upper()
        if version in self._api.names:
            call.values |= {each.place: version for each in fields if each.name == "version"}
        lines = [
            f"{prefix}{fields[place].name} = {value};"
            for place, value in sorted(call.values.items())
            if value != "NULL"
        ]
        self._program.steps.append(DriverStep(lines))
        return bool(wanted)

    def _feed(self, target: CallDraft) -> None:
        """Give the input to an object, since none of the function's arguments takes it."""
        objects = [s for s in target.slots if s.role is Role.HANDLE]
        objects = [s for s in objects if target.values[s.place] != "NULL"]
        options = [(s, use) for s in objects for use in self._lifecycle.feeders(s.type)]
        if choice := self._choices.pick("feeder", [*options, None], _ANY):
            slot, use = choice
            given = {0: target.values[slot.place]}
            self._finish(self._call(use.function, given, is_target=False, wants_data=True))

    def _release(self, type_: Type, name: str, maker: Function, *, by_default: bool) -> str | None:
        uses = self._lifecycle.releasers(type_, maker)
        typed = [self._releasing(use, type_, name) for use in uses]
        own = [
            f"{use.function.name}((void *){name});" for use in self._lifecycle.deallocators(maker)
        ]
        options = [*typed, *own, f"free((void *){name});"]
        if not type_.pointee.const:
            options = [option.replace("(void *)", "") for option in options]
        return self._pick_release(name, options, maker, by_default)

    def _release_struct(
        self, struct: Type, name: str, maker: Function, *, by_default: bool
    ) -> str | None:
        pointer = Type(Category.POINTER, "", f"{struct.key} *", target=struct)
        uses = self._lifecycle.releasers(pointer, maker, in_place=True)
        options = [self._releasing(use, pointer, f"&{name}") for use in uses]
        options += [
            f"{function.name}({name});"
            for function in filter(releases, self._api.library)
            if [each.type.key for each in function.parameters] == [struct.key]
        ]
        return self._pick_release(name, options, maker, by_default)

    def _pick_release(
        self, name: str, options: list[str], maker: Function, by_default: bool
    ) -> str | None:
        ordered: list[str | None] = [*options]
        ordered.insert(min(1, len(options)) if by_default else 0, None)
        about = options[0].partition("(")[0] if options and by_default else maker.name
        return self._choices.pick(f"release of {name}", ordered, CRASHES | LEAKS, about)

    def _releasing(self, use: ObjectUse, type_: Type, name: str) -> str:
        """The call's other arguments are objects that we hold, or nothing."""
        values = []
        for place, parameter in enumerate(use.function.parameters):
            if place == use.place:
                values.append(name if parameter.type.key == type_.key else f"&{name}")
            elif parameter.type.kind is Category.POINTER:
                values.append(self._held.get(parameter.type.handle, "NULL"))
            else:
                values.append("0")
        return f"{use.function.name}({', '.join(values)});"


_WRITTEN = (Role.OUTPUT, Role.BUFFER, Role.STRING)
_FILLS = vocabulary("init initialize comp compile")
