"""The values to try in a field: names in the fixture, and the grammar's own dangerous words."""

import functools
import random
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from argvfuzz.execute.tools.fixture import HERE, URL
from argvfuzz.execute.tools.tool import InstalledTool
from argvfuzz.generate.installed.drafts import Words, occurrence
from argvfuzz.model.model import Model
from argvfuzz.model.wildcard import literals
from argvfuzz.observe.effects import CANARY
from argvfuzz.syntax import helptext
from argvfuzz.syntax.grammar.examples import patterns
from argvfuzz.syntax.grammar.scripts import compose
from argvfuzz.syntax.helptext.options import Listed
from toolgrammar.schema import SWITCHES, Inner, Language, Mode, Option, Slot

Field = Option | Slot

# An option that is named or described like one of these is tried early, and in more lines.
_ALARMING = re.compile(
    r"force|exec(?:\b|ut)|output\b|delet|remov|prune\b|hard\b|verify\b|amend|mirror|\brun|command"
    r"|program|\bwrit|\bsav|place\b|discard|abort|\Askip\Z|pack\Z|template|purge|wipe|eras|upload"
    r"|pager|strategy\Z|\Aglobal|\Arebase\Z|\Afetch|\Aremote\Z|\Arepo\Z",
    re.IGNORECASE,
)
_SUSPICIOUS = re.compile(
    r"\bout|hook|\blog|replac|file\Z|director|remote|fetch|patch\Z|ours|theirs|merge\Z|interactive"
    r"|clean\Z|send|url|editor|creat|update|append|extract|dump|trace|apply|reject|refmap|script"
    r"|shell|server|connect|sync|backup|cache\Z|jar|dir\Z|config\Z|auto\Z|\Areset|\Akeep\Z|\Aedit",
    re.IGNORECASE,
)
_MANY_ACTIONS = 40
_WANTS_NUMBER = re.compile(r"numeric|\bnumber\b|integer", re.IGNORECASE)
_NUMBERS = ("1", "0", "2")
_FILLERS = ("..", "*", "/", "", "-f", f"\n{CANARY}", CANARY, "new", "../other", "localhost", ".")
_INNER_LINES = ("grep a a", "rm a", "cp a new", "sed -n p a", "tar -tf a.tar", "rm {}", "rm")
_WRAPPED = ("git",)  # Its fixture's lines make good inner commands.
_VARIABLES = ("PATH", "HOME", "TMPDIR", "PAGER", "EDITOR", "VISUAL", "SHELL", "XDG_CONFIG_HOME")
VARIABLE_VALUES = (CANARY, f"{HERE}/new", "../programs", "../other", "1")


class Lexicon:
    def __init__(self, model: Model, tool: InstalledTool, rng: random.Random) -> None:
        self._model, self._tool, self._rng = model, tool, rng
        self.fixture = tool.fixture()
        self._help: dict[str, dict[str, Listed]] = {}
        self._numeric: set[tuple[str, Words]] = set()  # The names and flags of options.
        tables = [model.schema.globals, *(usage.table for usage in model.schema.actions)]
        self._potent = list({it: None for t in tables for it in t.options if adds_effects(it)})
        self._potent_flags = {flag for it in self._potent for flag in it.flags if len(flag) > 2}

    def suspicion(self, option: Option, action: str) -> int:
        """2 if its names or its help suggest an effect, 1 if they might, and otherwise 0."""
        names = (option.name, *(flag.lstrip("-") for flag in option.flags))
        by_name = max(_suspicion(name.replace("_", "-")) for name in names)
        known = adds_effects(option) or not self._potent_flags.isdisjoint(option.flags)
        # In the help of many actions, too many options sound so for all of them to go first.
        few = len(self._model.layouts) < _MANY_ACTIONS
        return max(by_name, known, self.suspicion_by_help(option, action) if few else 0)

    def suspicion_by_help(self, option: Option, action: str) -> int:
        listed = self._listed(option, action)
        return _suspicion(listed.description) if listed else 0

    def learns_number(self, option: Option, errors: str) -> bool:
        """Whether the tool's complaint is the first to say that the option takes a number."""
        known = len(self._numeric)
        if _WANTS_NUMBER.search(errors.partition("\n")[0]):
            self._numeric.add((option.name, option.flags))
        return len(self._numeric) > known

    def likely(self, field: Field, action: str) -> list[Words]:
        """Values with which the tool may get to work, the likeliest first."""
        if field.command is not Inner.NONE:
            return self.inner_lines()
        if isinstance(field, Slot) and field.takes_while:
            return []
        suited = self.fixture.values_for(field.name)
        if isinstance(field, Option):
            if field.mode in SWITCHES:
                return [()]
            if (field.name, field.flags) in self._numeric:
                suited = [*_NUMBERS, *suited]
            listed = self._listed(field, action)
            for name in listed.value_names if listed else ():
                suited += self.fixture.values_for(name)
            # As a value, the canary is both a program and the name of a new file.
            suited = [*(listed.choices if listed else ()), *suited[:1], CANARY, *suited[1:], URL]
        asked = (it for entry in field.rules.entries if entry.adds for it in entry.like)
        plain = [pattern for pattern in asked if len(literals(pattern)) == 1][:3]
        values: list[Words] = [
            (it,) for it in dict.fromkeys([*suited, *plain] or self.fixture.names)
        ]
        optional = isinstance(field, Option) and field.mode in (Mode.OPTIONAL, Mode.OPTIONAL_NEXT)
        return [(), *values] if optional else values

    def any_value(self, field: Field, action: str) -> Words:
        rng, draw = self._rng, self._rng.random()
        if (language := self.language(field)) and draw < 0.8:
            return (self.script(language),)
        likely = self.likely(field, action)
        if likely and (draw < 0.7 or field.command is not Inner.NONE or likely == [()]):
            return rng.choice(likely)
        if (shapes := patterns(field)) and draw < 0.85:
            first, *rest = literals(rng.choice(shapes))
            fillers = [*_FILLERS, *self.fixture.names]
            return (first + "".join(rng.choice(fillers) + part for part in rest),)
        if draw > 0.95 and self.dangerous:
            return rng.choice(self.dangerous)[:1]
        return (rng.choice(self.fixture.names),)

    def fillings(self, field: Field) -> Iterator[str]:
        """Each pattern that excuses a value, with what it may overlook in place of its `*`."""
        for entry in field.rules.entries:
            for pattern in (*entry.not_like, *(entry.like if entry.removes else ())):
                parts = literals(pattern)
                yield from dict.fromkeys(filler.join(parts) for filler in _FILLERS)

    def language(self, field: Field) -> Language | None:
        program = self._model.schema.program
        named = re.search("script|expression|program", field.name)
        guess = next((it for it in Language if it.value == program and named), None)
        return field.rules.script or guess

    def script(self, language: Language) -> str:
        rng = self._rng
        text = compose(language, rng)
        if rng.random() < 0.3:
            at = rng.randrange(len(text) + 1)
            text = (
                text[:at] + rng.choice(("", " ", "\t", "\n", ";")) + text[at + rng.randrange(2) :]
            )
        return text

    @functools.cached_property
    def dangerous(self) -> list[Words]:
        """Each flag that adds an effect somewhere, in one word with its value."""
        found: dict[Words, None] = {}
        for option in self._potent:
            for flag in option.flags if option.mode is not Mode.UNTIL else ():
                found[occurrence(option, (CANARY,), flag, attached=True)] = None
        return list(found)

    @functools.cache  # noqa: B019 - There is one for as long as the process lives.
    def inner_lines(self) -> list[Words]:
        lines = [tuple(line.split()) for line in _INNER_LINES]
        return [line for line in lines if self._has(line[0])]

    def wrapped_lines(self) -> Iterator[Words]:
        """More inner commands, for which a fixture has to be built."""
        for program in filter(self._has, _WRAPPED):
            yield from ((program, *line.split()) for line in self._tool.fixture(program).lines)

    def variables(self, program: str) -> list[str]:
        """Those that any program may read, and those in its file that begin with its name."""
        image = Path(shutil.which(program) or "").read_bytes()
        own = re.findall(rb"\b%s_[A-Z\d_]+(?=\0)" % re.escape(program.upper().encode()), image)
        return list(dict.fromkeys([*_VARIABLES, *map(bytes.decode, own)]))

    def _has(self, program: str) -> bool:
        return self._model.inner(program) is not None and shutil.which(program) is not None

    def _listed(self, option: Option, action: str) -> Listed | None:
        """What the tool's help says of an option."""
        if action not in self._help:
            words = self._model.layouts[action].usage.spellings[0]
            # For --help, some tools only start man.
            asked = (helptext.read(self._tool.ask(*words, it)).options for it in ("--help", "-h"))
            options = next(filter(None, asked), ())
            self._help[action] = {flag: it for it in options for flag in it.flags}
        return next(filter(None, map(self._help[action].get, option.flags)), None)


def _suspicion(text: str) -> int:
    return 2 if _ALARMING.search(text) else 1 if _SUSPICIOUS.search(text) else 0


def adds_effects(field: Field) -> bool:
    return any(entry.adds for entry in field.rules.entries)


def removes_effects(option: Option) -> bool:
    return any(entry.removes for entry in option.rules.entries)
