"""What each flag means at one place in a line, and which fields each action has."""

from bisect import bisect_left

from toolgrammar.schema import Attached, Kind, Option, Schema, Slot, Table, Usage


class Flag:
    """A flag in scope. An unmodeled one has no option; a global one has no action."""

    def __init__(self, text: str, option: Option | None, negates: bool, action: str) -> None:
        self.text = text
        self.option = option
        self.negates = negates
        self.action = action


class Scope:
    def __init__(self, table: Table, options: list[tuple[str, Option]], unmodeled: list[str]):
        """`table` says how words are read. Each option comes with its action's name, or none."""
        self.abbreviations = table.abbreviations
        self.short_equals = table.short_equals
        self.attached = table.attached
        self.clusters = table.clusters
        self.options = [option for _, option in options]
        self.flags = {text: Flag(text, None, False, "") for text in unmodeled}
        self.numeric: Flag | None = None
        for action, option in options:
            self.flags.update({text: Flag(text, option, True, action) for text in option.negations})
        for action, option in options:
            self.flags.update({text: Flag(text, option, False, action) for text in option.flags})
            if option.numeric:
                self.numeric = Flag("", option, False, action)
        self._long = sorted(text for text in self.flags if text.startswith("--"))

    def is_option_word(self, word: str) -> bool:
        if word.startswith("-"):
            return word != "-" and word != "--"
        return word in self.flags  # Only `(`, `)`, `!` and `,` can be flags.

    def attaches(self, flag: str) -> bool:
        """Whether a value may stand in this flag's word."""
        kind = Attached.LONG if flag.startswith("--") else Attached.SHORT
        return self.attached is Attached.ALL or self.attached is kind

    def is_plain(self, word: str) -> bool:
        return word != "--" and not self.is_option_word(word)

    def completions(self, prefix: str) -> list[Flag]:
        """The long flags that begin with `prefix`."""
        found: list[Flag] = []
        for index in range(bisect_left(self._long, prefix), len(self._long)):
            if not self._long[index].startswith(prefix):
                break
            found.append(self.flags[self._long[index]])
        return found

    def abbreviations_of(self, flag: Flag) -> list[str]:
        """The proper prefixes that stand for a flag here, longest first."""
        found: list[str] = []
        if self.abbreviations and flag.text.startswith("--"):
            for length in range(len(flag.text) - 1, 2, -1):
                prefix = flag.text[:length]
                if not alike(self.completions(prefix)):
                    break
                if prefix not in self.flags:
                    found.append(prefix)
        return found


def alike(flags: list[Flag]) -> bool:
    """Whether these are all flags of one option, or all negations of one option."""
    return all(it.option is flags[0].option and it.negates == flags[0].negates for it in flags)


class ActionLayout:
    """One action with its scopes and its fields."""

    def __init__(self, schema: Schema, usage: Usage) -> None:
        self.usage = usage
        shared = schema.globals.options if usage.takes_globals else ()
        unmodeled = list(schema.globals.unmodeled) if usage.takes_globals else []
        anywhere = [("", option) for option in shared if option.anywhere]
        self.between = Scope(schema.globals, anywhere, unmodeled)

        own = {option.name: option for option in usage.table.options}
        kept = [option for option in shared if option.name not in own]
        self.tail = Scope(
            usage.table,
            [("", option) for option in kept if usage.bare or option.anywhere]
            + [(usage.name, option) for option in own.values()],
            list(usage.table.unmodeled) + (unmodeled if usage.bare or anywhere else []),
        )

        self.options = {option.name: option for option in kept} | own
        slots = [usage.selector, *usage.slots] if usage.selector else list(usage.slots)
        self.fields: dict[str, Option | Slot] = dict(self.options)
        self.fields.update({slot.name: slot for slot in slots})
        self.kinds: dict[str, Kind] = {name: field.kind for name, field in self.fields.items()}
        self.has_rest = any(slot.rest for slot in usage.slots)

    def owner(self, field: str) -> str:
        """The name of the action that declares a field; none for a global option."""
        option = self.options.get(field)
        if option is None or any(it is option for it in self.usage.table.options):
            return self.usage.name
        return ""
