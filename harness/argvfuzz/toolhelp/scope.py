"""What a grammar says about each of the tool's commands."""

from dataclasses import dataclass

from toolgrammar.schema import Mode, Option, Schema, Table, Usage


@dataclass(frozen=True)
class CommandOptions:
    command: tuple[str, ...]  # Empty for the tool itself.
    own: tuple[Option, ...]  # The options that are declared for this command.
    inherited: tuple[Option, ...]  # Global options that are read here too.
    unmodeled: tuple[str, ...]
    abbreviations: bool

    @property
    def meanings(self) -> dict[str, str | None]:
        """What each known flag is read as: an option, its negation, or nothing."""
        meanings: dict[str, str | None] = dict.fromkeys(self.unmodeled)
        for option in (*self.inherited, *self.own):
            meanings |= dict.fromkeys(option.flags, option.name)
            meanings |= dict.fromkeys(option.negations, f"no {option.name}")
        return meanings

    def shortest_abbreviations(self) -> dict[str, str]:
        """The shortest word that the grammar reads as each long flag, and that flag."""
        meanings = self.meanings if self.abbreviations else {}
        found: dict[str, str] = {}
        for flag, meaning in meanings.items():
            if meaning is None or not flag.startswith("--"):
                continue
            others = [name for name in meanings if meanings[name] != meaning]
            for prefix in (flag[:length] for length in range(len("--x"), len(flag))):
                if prefix not in meanings and not any(name.startswith(prefix) for name in others):
                    found.setdefault(prefix, flag)
                    break
        return found


def scopes(schema: Schema) -> list[CommandOptions]:
    """The tool's own scope, then one for each action with command words."""
    shared = schema.globals
    bare = next((action.table for action in schema.actions if action.bare), None)
    own = bare or Table()
    # The slot that needs a switch holds what the help shows as its value, as in `python -m mod`.
    needed = {name for it in schema.actions if it.bare for slot in it.slots for name in slot.needs}
    options = [it._replace(mode=Mode.REQUIRED) if it.name in needed else it for it in own.options]
    root = CommandOptions(
        command=(),
        own=(*shared.options, *options),
        inherited=(),
        unmodeled=(*shared.unmodeled, *own.unmodeled),
        abbreviations=(bare or shared).abbreviations,
    )
    return [root, *(_scope(action, shared) for action in schema.actions if not action.bare)]


def _scope(action: Usage, shared: Table) -> CommandOptions:
    anywhere = tuple(option for option in shared.options if option.anywhere)
    inherits = action.takes_globals and bool(anywhere)
    return CommandOptions(
        command=action.spellings[0],
        own=action.table.options,
        inherited=anywhere if inherits else (),
        unmodeled=action.table.unmodeled + (shared.unmodeled if inherits else ()),
        abbreviations=action.table.abbreviations,
    )
