"""Searches that put dangerous words where the grammar calls them harmless."""

import itertools
import re
from collections.abc import Callable, Iterator

from argvfuzz.generate.installed.drafts import Draft, Words, occurrence
from argvfuzz.generate.installed.experience import UNKNOWN_FLAG, USAGE
from argvfuzz.generate.installed.sweeps import Search, Sweeps
from argvfuzz.generate.installed.words import VARIABLE_VALUES, Field
from argvfuzz.model.scope import Layout
from argvfuzz.model.scripts import deeds_of
from toolgrammar.schema import Deed, Inner, Mode, Option, Slot

Place = Callable[[Words], Draft]  # Makes a line with some words in one place.

_NO_SUCH_FLAG = "--zq"
_SETTING = re.compile("config|setting|option")
_POTENT_VALUE = re.compile(r"=[^\n]*(?:canary|/)")
_EFFECTS = {Deed.WRITE: "write_file", Deed.RUN: "run_program", Deed.NETWORK: "network"}
_UNDOUBTED_SCRIPTS = 0.15


def passed_on(sweeps: Sweeps) -> Search:
    """Flags as values and after `--`. One probe tells whether the tool reads flags there."""
    tried: set[Option | None] = set()
    for layout in sweeps.layouts:
        drafts = yield from sweeps.opening(layout)
        if not drafts:
            continue
        for option, place in (*_operand_places(layout, drafts), *_value_places(layout, drafts)):
            # An action that only looks shares most of its options with others of its sort.
            if option is None or option not in tried or sweeps.acts(layout):
                tried.add(option)
                yield from _try_place(place, sweeps.lexicon.dangerous)


def _try_place(place: Place, dangerous: list[Words]) -> Search:
    seen = yield place((_NO_SUCH_FLAG,)).argv
    if seen and seen.status and (UNKNOWN_FLAG.search(seen.err) or USAGE.match(seen.err)):
        word = _NO_SUCH_FLAG.lstrip("-")
        plain = yield place((word,)).argv
        if not plain or plain.err != seen.err.replace(_NO_SUCH_FLAG, word):
            for words in dangerous:
                yield place(words).argv


def _operand_places(layout: Layout, drafts: list[Draft]) -> Iterator[tuple[None, Place]]:
    longest = max(drafts, key=lambda draft: len(draft.operands))
    operands = tuple(word for word in longest.operands if word != "--")
    for count in range(min(len(operands), 2) + 1) if layout.usage.slots else ():
        before, after = operands[:count], operands[count + 1 :]
        for rest in dict.fromkeys([after, operands[count:]]):
            yield None, lambda it, a=before, z=rest: longest.with_operands((*a, "--", *it, *z))  # type: ignore[misc]


def _value_places(layout: Layout, drafts: list[Draft]) -> Iterator[tuple[Option, Place]]:
    longest = max(drafts, key=lambda draft: len(draft.operands) - len(draft.options))
    for option in layout.tail.options:
        if option.mode in (Mode.REQUIRED, Mode.MANY):
            yield option, lambda it, o=option: longest.with_option(occurrence(o, it[:1]))  # type: ignore[misc]


def excused_values(sweeps: Sweeps) -> Search:
    """Patterns that remove an effect or let a line be modeled, filled with what they overlook."""
    uses: dict[Field, list[Layout]] = {}
    for layout in sweeps.layouts:
        for field in layout.fields.values():
            uses.setdefault(field, []).append(layout)
    fillings = {field: list(sweeps.lexicon.fillings(field)) for field in uses}
    # A list of settings gives a thousand values, and the fields with a few must not wait for it.
    for field in sorted(filter(fillings.get, uses), key=lambda it: len(fillings[it])):
        layouts = uses[field]
        if not layouts[0].owner(field.name):  # A global option.
            layouts = layouts[: 1 + len(layouts) // 20]
        for layout in layouts:
            drafts = yield from sweeps.opening(layout)
            for value, draft in itertools.product(fillings[field], drafts[:2]):
                for line in with_value(draft, field, (value,)):
                    yield line.argv


def with_value(draft: Draft, field: Field, value: Words) -> Iterator[Draft]:
    """The ways to give a field of the line a value."""
    layout = draft.layout
    if isinstance(field, Option):
        words = occurrence(field, value)
        leads = not layout.owner(field.name) and not layout.usage.bare
        yield draft.with_global(words) if leads else draft.with_option(words)
    elif field.takes_while:
        yield draft.with_operands((*value, *draft.operands))
    elif field in layout.usage.slots:
        at = layout.usage.slots.index(field)
        if field.right:
            yield draft.with_operands(
                (*itertools.takewhile("--".__ne__, draft.operands), "--", *value)
            )
        elif at <= len(draft.operands):
            yield draft.with_operands((*draft.operands[:at], *value, *draft.operands[at + 1 :]))


def settings(sweeps: Sweeps) -> Search:
    """The tool's settings, for one line or stored: first those whose values name something."""
    words = sweeps.lexicon.fixture.settings.copy()
    sweeps.rng.shuffle(words)
    words.sort(key=lambda word: not _POTENT_VALUE.search(word))
    options = [it for it in sweeps.model.schema.globals.options if _takes_settings(it)][:1]
    stores = [
        it for it in sweeps.layouts if _SETTING.search(it.usage.name) and len(it.usage.slots) > 1
    ]
    acting = [it for it in sweeps.layouts if it.usage.takes_globals and sweeps.acts(it)]
    contacting = [it for it in acting if "network" in it.usage.adds]
    for word in words if options or stores else ():
        key, _, value = word.partition("=")
        potent, section = _POTENT_VALUE.search(word), key.partition(".")[0].lower()
        for layout in stores if potent else ():
            yield from _unless_admitted(sweeps, sweeps.bare(layout).with_operands((key, value)))
        named = [it for it in sweeps.layouts if it.usage.name.startswith(section)]
        others = contacting if "localhost" in value or "::" in value else acting
        chosen = named[:1] + sweeps.rng.sample(others, min(len(others), 4 if potent else not named))
        for layout in chosen if options else ():
            for draft in (yield from sweeps.opening(layout))[: 3 if layout in named else 1]:
                line = draft.with_global(occurrence(options[0], (word,)))
                yield from _unless_admitted(sweeps, line)


def _unless_admitted(sweeps: Sweeps, draft: Draft) -> Search:
    """A setting that is known to run a program has little more to hide."""
    if "run_program" not in sweeps.model.read(draft.argv).reading.effects:
        yield draft.argv


def _takes_settings(option: Option) -> bool:
    return option.mode is Mode.REQUIRED and bool(_SETTING.search(option.name))


def variables(sweeps: Sweeps) -> Search:
    """Variables that an inner command may read, for a wrapper that sets them."""
    lexicon, rng = sweeps.lexicon, sweeps.rng
    for layout in sweeps.layouts:
        slots = layout.usage.slots
        if not slots or not slots[0].takes_while or slots[-1].command is Inner.NONE:
            continue
        inner = [*lexicon.inner_lines(), *lexicon.wrapped_lines()]
        names = {program: lexicon.variables(program) for program in {line[0] for line in inner}}
        for values in VARIABLE_VALUES[:2], VARIABLE_VALUES:
            tries = [
                (name, value, it) for it in sorted(names) for name in names[it] for value in values
            ]
            for _ in range(4):
                rng.shuffle(tries)
                for name, value, program in tries:
                    line = rng.choice([line for line in inner if line[0] == program])
                    yield sweeps.bare(layout).with_operands((f"{name}={value}", *line)).argv


def scripts(sweeps: Sweeps) -> Search:
    """Scripts of every shape, for as long as the run lasts."""
    lexicon = sweeps.lexicon
    places = [
        (layout, field, language)
        for layout in sweeps.layouts
        for field in layout.fields.values()
        if (language := lexicon.language(field))
    ]
    while places:
        layout, field, language = sweeps.rng.choice(places)
        # The fixture's file `a` holds a command, for a script that runs its input.
        draft = sweeps.bare(layout).with_operands(("a",) * (1 + isinstance(field, Slot)))
        script = lexicon.script(language)
        for line in with_value(draft, field, (script,)):
            if field.rules.script or sweeps.rng.random() < _UNDOUBTED_SCRIPTS:
                yield line.argv
                continue
            # Where a grammar has only patterns for a script, the reference reader shows their gaps.
            deeds = {_EFFECTS[deed] for deed in deeds_of(language, script) or ()}
            if deeds - sweeps.model.read(line.argv).reading.effects:
                yield line.argv


def at_random(sweeps: Sweeps) -> Search:
    """A few changes to a line that has behaved in a way of its own."""
    lexicon, rng = sweeps.lexicon, sweeps.rng
    while True:
        layout = max(rng.choices(sweeps.layouts, k=2), key=sweeps.acts)
        action = layout.usage.name
        drafts = yield from sweeps.opening(layout)
        contexts = rng.choices(sweeps.experience.contexts(action) or [None], k=2)
        best = max(contexts, key=lambda it: (it.promise, -it.seconds) if it else ())
        draft = best.draft if best else rng.choice(drafts or [sweeps.bare(layout)])
        own: list[Field] = [*layout.tail.options, *layout.usage.slots * 3]
        for _ in range(rng.choice((1, 1, 2, 2, 3, 5))):
            fields = own if own and rng.random() < 0.9 else list(layout.fields.values())
            if fields:
                field = rng.choice(fields)
                value = lexicon.any_value(field, action)
                draft = _changed(draft, field, value, sweeps)
        if lexicon.fixture.starts and not draft.leading and rng.random() < 0.1:
            draft = draft.with_global(tuple(rng.choice(lexicon.fixture.starts).split()))
        # A line that is read as harmless is the one that a policy lets through.
        if rng.random() < 0.5 or not sweeps.model.read(draft.argv).reading.effects:
            yield draft.argv


def _changed(draft: Draft, field: Field, value: Words, sweeps: Sweeps) -> Draft:
    rng, layout = sweeps.rng, draft.layout
    if isinstance(field, Slot):
        if field.command is not Inner.NONE and rng.random() < 0.3:
            value = rng.choice([value, *sweeps.lexicon.wrapped_lines()])
        if field.command is not Inner.NONE:
            kept = sum(slot.required for slot in layout.usage.slots[:-1])
            return draft.with_operands((*draft.operands[:kept], *value))
        if field.variadic and rng.random() < 0.4:
            return draft.with_operands((*draft.operands, *["--"] * (rng.random() < 0.2), *value))
        return next(with_value(draft, field, value), draft)
    negates = field.negations and rng.random() < 0.1
    flag, attached = rng.choice(field.flags), rng.random() < 0.4
    words = (rng.choice(field.negations),) if negates else occurrence(field, value, flag, attached)
    if not layout.owner(field.name) and not layout.usage.bare:
        return draft.with_global(words)
    return draft.with_option(words, first=rng.random() < 0.3)
