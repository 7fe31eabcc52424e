"""All that is known of a program's command lines. It only grows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from argvfuzz.inputs.input import Input
from argvfuzz.mutation.argv.vocabulary import (
    CommandPath,
    Level,
    Operand,
    Option,
    Values,
    Vocabulary,
)
from argvfuzz.mutation.contents.samples import mentioned_in
from argvfuzz.mutation.values import FILE
from argvfuzz.syntax.declared import (
    FLAG,
    Declared,
    from_help,
    undeclared_operands,
    undeclared_option,
)
from argvfuzz.syntax.guessing import NEAR_MISSES, interleaved, shown_values, unique
from argvfuzz.syntax.guide import Guide
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.tree import Slot, Subcommand

MANY_COMMANDS = 64  # With more, work that goes through all of them is spread over many inputs.

_MOST_WORDS = 3000
_MOST_VALUES = 300
_MOST_COMMANDS = 4000
_MOST_FILES = 40
_DEEPEST = 5


class Syntax:
    def __init__(self, program: str, guide: Guide) -> None:
        self.guide = guide
        self.files, self.folders = guide.samples.with_built_in()  # Those in the scratch folder.
        self.own_files = sorted(guide.samples.files, key=lambda name: (name.count("/"), name))
        self._mentions = mentioned_in(program)
        self.suggested = list(self._mentions)  # The samples that its help speaks of most.
        self.root = Subcommand()
        self.nodes = [self.root]
        self.words: list[str] = []
        self.examples: list[list[str]] = []  # Lines from its help that are yet to be tried.
        self.constants: list[str] = self.words  # An executable has more: not all are words.
        self.keywords: list[str] = []  # The constants that it was seen to compare with the input.
        self.help_flag = ""  # Known to bring the help, listed or not.
        self.help_text: str | None = None  # The program's own, once it has been asked for.
        self.likely_flags: tuple[str, ...] = ()  # For a program whose parser can't be read.
        self.growth = 0  # Changes whenever a command or a slot may have been added.
        self.program = program
        self._forms: Counter[Option | Operand] = Counter()
        self._met: set[object] = set()
        self._vocabulary: Vocabulary | None = None
        self._lag = 0  # The changes and requests since the vocabulary was last up to date.

    def declare(self, declared: Declared) -> None:
        """What is known beforehand, as from a grammar."""
        self._merge(self.root, declared, exact=True)
        self._vocabulary = None

    def read(self, argv: list[str]) -> Line:
        """The nearest line to any words."""
        return Line.read(self.root, argv)

    def line_of(self, given: Input) -> Line:
        """The nearest line to an input's words, with the rest of that input."""
        return self.read(given.argv).within(given)

    def learn_parser(self, argv: list[str], words: list[str] | None, declared: Declared) -> None:
        """A parser that is given only the end of a line belongs to the words before that."""
        if words and self.root.declared and {*words}.isdisjoint(argv):
            return  # It parses a line that the program has made for a library.
        cut = 0 if words is None else len(argv) - len(words)
        path = argv[:cut] if cut > 0 and argv[cut:] == words else []
        if not path:  # A command may hand its whole line to another program.
            command = self.read(argv).node
            if command.declared and declared.commands.keys().isdisjoint(command.path):
                path = list(command.path)
        if not all(word[:1].isalpha() and word.islower() and "." not in word for word in path):
            return
        mark = (*(o.flags for o in declared.options), len(declared.operands), *declared.commands)
        node: Subcommand | None = self.root
        for word in path:
            node = node and node.children.get(word)
        if (node is None or node.declared) and mark in self._met:
            return
        self._met.add(mark)
        for word in reversed(path[:_DEEPEST]):
            declared = Declared(commands={word: declared})
        self._merge(self.root, declared, exact=True, through=len(path[:_DEEPEST]))
        self._vocabulary = None

    def learn_help(self, node: Subcommand, text: str) -> list[str]:
        """Gives the words that the text seems to list as commands."""
        node.help_text = node.help_text or text
        if text in self._met:
            return []
        self._met.add(text)
        self._mentions += mentioned_in(text)
        self.suggested = [name for name, _ in self._mentions.most_common()]
        declared = from_help(text)
        names = [n for n in declared.commands if not any(n in each.children for each in node.chain)]
        declared.commands.clear()
        for outer in node.chain[:-1]:
            declared.options = [o for o in declared.options if o.flags[0] not in outer.options]
        if node.declared or node.children:
            declared.examples.clear()
        if node.declared:
            # What the parser lacks is mostly a flag that the text mentions in passing.
            declared.options = [o for o in declared.options if o.flags[0] in node.options]
        self._merge(node, declared, exact=False)
        for flag, value in reversed(shown_values(text)):
            if (slot := node.options.get(flag)) and slot.open and self._public([value]):
                self.prefer(slot, [value, *slot.usual])
        return [] if node.dispatches else names

    def learn_command(self, node: Subcommand, name: str) -> None:
        # A word that means the same at every depth is no subcommand of itself.
        if not any(name in outer.children for outer in node.chain):
            self._merge(node, Declared(commands={name: Declared()}), exact=False)

    def learn_path(self, path: tuple[str, ...]) -> None:
        """A command that the user names."""
        declared = Declared()
        for word in reversed(path):
            declared = Declared(commands={word: declared})
        if all(node.path != path for node in self.nodes):
            self._merge(self.root, declared, exact=False)

    def learn_flags(self, node: Subcommand, words: Iterable[str]) -> None:
        """Flags that a program without a parser compares its words with."""
        flags = unique(word.rstrip("=") for word in words if FLAG.fullmatch(word.rstrip("=")))
        fresh = [flag for flag in flags if flag not in node.options]
        if fresh and not any(outer.declared for outer in node.chain):
            self._merge(node, Declared(list(map(undeclared_option, fresh))), exact=False)

    def learn_words(self, words: Iterable[str]) -> None:
        for word in words:
            if word not in self._met and len(self.words) < _MOST_WORDS:
                self._met.add(word)
                self.words += self._public([word])
                self._outdate()

    def learn_values(self, slot: Slot, usual: Iterable[str] = (), edge: Iterable[str] = ()) -> None:
        for known, words in ((slot.usual, usual), (slot.edge, edge)):
            known[:] = unique(known, self._public(words))[:_MOST_VALUES]
        self._outdate()

    def grade(self, slot: Slot, word: str, accepted: bool) -> None:
        """Once some word is known to work, those that don't are no longer usual."""
        slot.accepted[word] = accepted or slot.accepted.get(word, False)
        kept = [each for each in slot.usual if slot.accepted.get(each, True)]
        if accepted and not any(map(slot.accepted.get, kept)):
            kept.insert(0, word)
        if slot.open and kept != slot.usual and any(map(slot.accepted.get, kept)):
            self.prefer(slot, sorted(kept, key=lambda each: not slot.accepted.get(each)))

    def retire(self, slot: Slot, word: str) -> None:
        """Stop drawing a word that has shown its bug."""
        if slot.open and word in slot.edge and len(slot.edge) > NEAR_MISSES:
            slot.edge.remove(word)
            self._outdate()

    def prefer(self, slot: Slot, good: list[str]) -> None:
        """Make these the slot's usual words, and the others edge values."""
        slot.usual, slot.edge = list(unique(good)), list(unique(slot.edge, slot.usual))
        self._outdate()

    def ensure_operands(self, node: Subcommand) -> None:
        if not node.operands:
            node.operands = [self._slot(node, operand) for operand in undeclared_operands()]

    def files_for(self, slot: Slot) -> list[str]:
        """The user's samples and the suggested ones, if the slot names files."""
        return [*self.own_files[:_MOST_FILES], *self.suggested[:4]] if slot.takes_files else []

    def vocabulary(self) -> Vocabulary:
        """With many commands it may lack the latest values, as it takes long to build."""
        if self._lag:
            self._outdate()
        if self._vocabulary is None:
            self._lag = 0
            levels = {node: _level(node) for node in self.nodes}
            outer = {node: _as_outer(level) for node, level in levels.items()}
            commands = [
                CommandPath(
                    (*map(outer.__getitem__, node.chain[:-1]), levels[node]),
                    1 if node.children else 3,
                )
                for node in self.nodes
            ]
            words = tuple(self.words)
            self._vocabulary = Vocabulary(self.program, tuple(commands), words, invalid_rate=0.12)
        return self._vocabulary

    def _outdate(self) -> None:
        self._lag += 1
        size = len(self._vocabulary.commands) if self._vocabulary else 0
        if size <= MANY_COMMANDS or self._lag > size:
            self._vocabulary = None

    def _child(self, node: Subcommand, name: str) -> Subcommand:
        if name not in node.children:
            node.children[name] = Subcommand(name, node)
            self.nodes.append(node.children[name])
        return node.children[name]

    def _merge(
        self, node: Subcommand, declared: Declared, *, exact: bool, through: int = 0
    ) -> None:
        """A parser is `exact`, and a help is not. The outermost `through` levels only lead in."""
        self._outdate()
        self.growth += 1
        for option in (it for it in declared.options if self.guide.takes_option(it.flags)):
            known = next((node.options[f] for f in option.flags if f in node.options), None)
            if known is None or (exact and not node.declared):
                node.options |= dict.fromkeys(option.flags, self._slot(node, option))
            elif not exact and known.open:
                others = (it for it in self._public(option.values.usual) if it not in known.usual)
                known.edge[:] = interleaved(tuple(known.edge), tuple(others))
        for flags in declared.exclusive:
            group = {node.options[flag] for flag in flags if flag in node.options}
            for slot in group:
                slot.barred |= group - {slot}
        better = (not node.declared or not node.operands) if exact else not node.declared
        if declared.operands and better and (exact or not node.operands):
            node.operands = [self._slot(node, operand) for operand in declared.operands]
        described = exact and through <= 0
        node.declared |= described and bool(
            declared.options or declared.operands or declared.commands
        )
        self.examples += declared.examples
        for name, child in declared.commands.items():
            room = len(self.nodes) < _MOST_COMMANDS and len(node.chain) <= _DEEPEST
            path = Subcommand(name, node).path
            if room and (path == node.path or self.guide.takes_command(path)):
                self._merge(self._child(node, name), child, exact=exact, through=through - 1)

    def _slot(self, node: Subcommand, form: Option | Operand) -> Slot:
        usual, edge = self._public(form.values.usual), self._public(form.values.edge)
        price = 1 + self._forms[form] / (1 if isinstance(form, Option) else 4)
        self._forms[form] += 1
        takes_files = FILE.usual[1] in usual
        return Slot(node, form, usual or ["a"], edge, takes_files=takes_files, price=price)

    def _public(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if not self.guide.is_secret(word)]


def _as_outer(level: Level) -> Level:
    """Before a subcommand, an operand that can be left out would mostly be taken for one."""
    return replace(level, operands=tuple(operand for operand in level.operands if operand.least))


def _level(node: Subcommand) -> Level:
    slots = [slot for slot in node.slots if not slot.ends_run]
    forms = [replace(s.form, values=Values(tuple(s.usual), tuple(s.edge))) for s in slots]
    return Level(
        (node.words,),
        tuple(form for form in forms if isinstance(form, Option)),
        tuple(form for form in forms if isinstance(form, Operand)),
    )
