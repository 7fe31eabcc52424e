"""Suggests changes to permission rules. Each is tried, and is given only if it stops the line."""

from collections.abc import Iterator

from argvfuzz.execute.policy.executor import ALLOW
from argvfuzz.execute.policy.patterns import Pattern, SimpleCommand, simple_command
from argvfuzz.execute.policy.permissions import BYPASS
from argvfuzz.execute.policy.rules import RulesPolicy
from argvfuzz.inputs.quoting import listed
from argvfuzz.mutation.shell.deeds import RUN
from argvfuzz.syntax.policy.everyday import EVERYDAY, everyday_line
from argvfuzz.syntax.policy.grammars import Grammars, ProgramLine
from argvfuzz.syntax.policy.sensible import is_sensible
from toolgrammar.schema import Inner, Option, Slot

_MOST_NARROWER = 3


class Advice:
    def __init__(self, rules: RulesPolicy, grammars: Grammars, must_deny: bool) -> None:
        self._rules, self._grammars, self._must_deny = rules, grammars, must_deny

    def __call__(self, script: str, effect: str) -> str | None:
        if (command := simple_command(script)) is None:
            return None
        # The first that matches is the one which stops the most spellings.
        denial = next((it for it in self._denials(command) if it.surely_matches(script)), None)
        lines = [] if self._must_deny else [*self._narrowing(command, effect)]
        if denial is not None:
            lead = "or" if lines else "safer:"
            lines.append(f'{lead} add {denial.written} to "deny", which may miss other spellings')
        return "\n".join(lines) or None

    def _narrowing(self, command: SimpleCommand, effect: str) -> Iterator[str]:
        """Every allow rule that may match has to go, or the line would still get through."""
        broad = [it for it in self._rules.permissions.patterns[ALLOW] if it.may_match(command)]
        if not broad or BYPASS in broad:
            return
        narrower = [it for it in self._narrower(broad[0], effect) if not it.may_match(command)]
        names = listed(list(dict.fromkeys(it.written for it in broad)))
        if narrower:
            others = listed([it.written for it in narrower[:_MOST_NARROWER]])
            yield f"safer: replace {names} with {others}"
        else:
            yield f'safer: move {names} from "allow" to "ask"'

    def _narrower(self, broad: Pattern, effect: str) -> Iterator[Pattern]:
        """For harmless lines that it allows, with a wildcard where no word gives the effect."""
        stem = " ".join(it.strip() for it in broad.parts if it.strip())
        texts = [stem, *EVERYDAY]
        if found := self._grammars.read(stem.split()[:1]):
            texts.append(" ".join([found.program, *everyday_line(found.model).spelling]))
        for text in dict.fromkeys(texts):
            command = simple_command(text) if broad.surely_matches(text) else None
            found = self._grammars.read(command.words) if command else None
            if found and _is_harmless(found, effect):
                is_open = broad.surely_matches(f"{text} a") and not _can_gain(found, effect)
                yield Pattern.of(f"{text} *" if is_open else text)

    def _denials(self, command: SimpleCommand) -> Iterator[Pattern]:
        program, *argv = command.words
        found = self._grammars.read(command.words)
        if found and not found.line.commands:
            line = found.line
            action = " ".join(line.spelling)
            marks = [
                "+" if it[0] == "+" else it.partition("=")[0] for it in argv if it[:1] in ("-", "+")
            ]
            for stem in f"{program} {action}".strip(), f"{program} * {action}":
                yield from (Pattern.of(f"{stem}* {mark}*") for mark in marks[-1:])
                yield Pattern.of(f"{stem} *")
        yield Pattern.of(f"{program} *")
        yield Pattern.of(command.text)


def _is_harmless(found: ProgramLine, effect: str) -> bool:
    if found.line.cause is not None or not found.line.reading.effects.isdisjoint((effect, RUN)):
        return False
    lacks_subcommand = not found.line.command_words and len(found.model.layouts) > 1
    return not lacks_subcommand and is_sensible(*found)


def _can_gain(found: ProgramLine, effect: str) -> bool:
    """Whether more words might give the effect to a line, as far as its grammar knows."""
    line = found.line
    assert line.layout is not None
    usage = line.layout.usage
    fields: list[Option | Slot] = [*line.layout.tail.options, *usage.slots]
    entries = [entry for field in fields for entry in field.rules.entries]
    is_unknown = bool(usage.table.unmodeled) or any(it.unmodeled for it in entries)
    is_wrapper = any(field.command is not Inner.NONE for field in fields)
    adds = {*usage.adds, *(it for entry in entries for it in entry.adds)}
    return is_unknown or is_wrapper or not adds.isdisjoint((effect, RUN))
