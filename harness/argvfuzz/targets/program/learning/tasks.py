"""The systematic part of a run. Each task yields the lines it wants run, and learns from them."""

import itertools
import re
from collections.abc import Generator, Iterable

from argvfuzz.argv.vocabulary import Takes
from argvfuzz.rng import Rng, T
from argvfuzz.targets.program.learning.knowledge import Knowledge, Node, Slot
from argvfuzz.targets.program.learning.lines import Line, Piece, filled
from argvfuzz.targets.program.learning.study import NUMBER_MARKER, WORD_MARKER, Study
from argvfuzz.targets.program.learning.syntax import REVEALING_WEIGHT
from argvfuzz.targets.program.learning.trials import Result, Task, Trial
from argvfuzz.targets.program.learning.values import FILE, SAMPLES, kinds_in, mentions, unique

# Forms of a value that has keys, with the signs in a statement that suggest each.
_TEMPLATES = {
    f"{WORD_MARKER}=x": r"""["']=["']""",
    f"{WORD_MARKER}:x": r"""["']: ?["']""",
    f'{{"{WORD_MARKER}": "x"}}': r"json|yaml|literal_eval",
}
_KEY_VALUES = ("1", "", "-1")
_JSON_VALUES = ("1", "null", "[]", "{}", "[1]", '{"x": 1}')
_MOST_TRIED = 48
_LONG_LIST = 100
_MOST_CONSTANTS = 200
_MOST_KEYS = 12
_NEARLY = 0.8
_CLEARLY_DEEPER = 1.08
_ENOUGH_ALIKE = 4
_MOST_DEMANDS = 4
_DEMAND = re.compile(r"requir|must|specif|missing|need|provide|given|mandatory|expected", re.I)

Search = Generator[Trial, Result, tuple[Line, Result]]


class Tasks:
    def __init__(self, knowledge: Knowledge, rng: Rng) -> None:
        self.rng = rng
        self.bases: dict[Node, tuple[Line, Result]] = {}  # The deepest plain line of each command.
        self.spawned: list[Task] = []
        self.probes: list[Task] = []  # Spawned too, but less pressing.
        self._knowledge = knowledge
        self._studied: dict[
            tuple[Slot, str], int
        ] = {}  # The blocks that ran with each marked form.
        self._tried: set[object] = set()

    def open(self, node: Node) -> Task:
        """Meet a command: its parser, its help, and the plain line that gets furthest into it."""
        path = Line(node) if node.parent is None else Line(node, Line.least(node.parent).pieces)
        yield Trial(path, study=None if node.declared else Study(None))
        names: list[str] = []
        for flag in ("--help", "-h"):
            if not node.declared or flag in node.options:
                result = yield Trial(path, (flag,), None if node.declared else Study(None))
                names += self._knowledge.learn_help(node, result.text)
                if node.declared:
                    break
        if not node.declared:
            for word in (f"--{WORD_MARKER}", WORD_MARKER):
                study = Study(WORD_MARKER)
                result = yield Trial(path, (word,), study)
                self._knowledge.learn_flags(node, study.words)
                self._knowledge.learn_help(node, result.text.replace(word, ""))
        if names:
            self.spawned.append(self._confirm_commands(path, names))
        if not node.declared:
            self._knowledge.ensure_operands(node)
        elif not node.operands and not node.children:
            # A parser may hand on the words that it doesn't know.
            without = yield Trial(Line.least(node))
            result = yield Trial(Line.least(node), FILE.usual[:1])
            if result.depth > without.depth:
                self._knowledge.ensure_operands(node)
        self.bases[node] = yield from self._deepest(node)

    def _confirm_commands(self, path: Line, names: list[str]) -> Task:
        stranger = yield Trial(path, (WORD_MARKER,))
        for name in unique(names):
            result = yield Trial(path, (name,))
            if result.blocks != stranger.blocks:
                self._knowledge.learn_command(path.node, name)

    def _deepest(self, node: Node) -> Search:
        line = Line.least(node)
        best = yield Trial(line, study=Study(None))
        slots = [slot for slot in node.slots if slot.required or not (slot.flags or node.children)]
        for slot in slots:
            start, good = line, list[str]()
            samples = SAMPLES if FILE.usual[0] in slot.usual else ()
            routes: list[int] = []
            many = slot.required or slot is node.operands[0]
            for value in unique(slot.usual[:8], samples)[: None if many else 2]:
                result = yield Trial(start.setting(slot, value))
                routes.append(result.blocks)
                if result.status == 0 and routes == routes[:1] * _ENOUGH_ALIKE:
                    break
                if result.merit > best.merit * _CLEARLY_DEEPER:
                    line, best = start.setting(slot, value), result
                    good.insert(0, value)
            if good:
                self._knowledge.prefer(slot, [good[0], *slot.usual])
        for _ in range(_MOST_DEMANDS):
            if best.status and _DEMAND.search(best.ending):
                line, best = yield from self._appease(line, best)
        return line, best

    def _appease(self, line: Line, refusal: Result) -> Search:
        """Add the option that the program demands, though its parser doesn't."""

        def mentioned(slot: Slot) -> int:
            parts = re.findall(r"\w{3,}", " ".join(slot.flags).lower())
            words = refusal.ending.lower().split()
            return sum(part in refusal.ending.lower() for part in parts) + sum(
                flag in words for flag in slot.flags
            )

        used = line.shape[1]
        slots = [
            s for s in line.node.choices if s.flags and s not in used and (s.valued or mentioned(s))
        ]
        for slot in sorted(slots, key=mentioned, reverse=True)[:_MOST_KEYS]:
            for value in slot.usual[:3] if slot.valued else [None]:
                result = yield Trial(line.setting(slot, value))
                further = result.depth >= refusal.depth and result.ending != refusal.ending
                if further and not result.failed and (mentioned(slot) or not result.status):
                    return line.setting(slot, value), result
        return line, refusal

    def base(self, slot: Slot) -> tuple[Line, Result]:
        """A plain line for the slot. An outer command's slot gets any of the inner commands."""
        node = slot.node
        while node.children and (slot.flags or slot.required):
            if not node.declared and self.rng.chance(1 / (1 + len(node.children))):
                break
            node = self.rng.choice(list(node.children.values()))
        return self.bases.get(node) or (Line.least(node), Result())

    def greet(self, slot: Slot) -> Task:
        """The few lines that every slot gets before any slot gets more."""
        line, plain = self.base(slot)
        if not slot.valued:
            _rate(slot, (yield Trial(line.setting(slot))), plain)
            return
        yield from self._graded(slot, slot.usual[0], accompanied=False)
        if getattr(slot.form, "takes", None) is Takes.MAYBE_NEXT or not slot.node.declared:
            yield Trial(line.without(slot).plus(Piece(slot, ())))
        for value in slot.edge[:2] if slot.open else slot.usual[1:3]:
            yield from self._graded(slot, value, accompanied=False)

    def sweep(self, slot: Slot) -> Task:
        """One slot in every other state: twice, alone, without its value, and with each value."""
        edges, usual = slot.edge[2 * slot.open :], slot.usual[1:_MOST_TRIED]
        for rank in range(max(len(edges), len(usual), 3)):
            line = self.base(slot)[0]
            for value in edges[rank : rank + 1]:
                yield from self._graded(slot, value, accompanied=True)
            for value in usual[rank : rank + 1]:
                yield from self._graded(slot, value, accompanied=False)
            if rank == 0:
                yield Trial(Line.least(slot.node).setting(slot))
            if rank == 1:
                yield Trial(self._accompanied(line).without(slot).plus(Piece(slot, ())))
            if rank == 2:
                again = filled(slot, slot.usual[-1] if slot.valued else None)
                yield Trial(self._accompanied(line).setting(slot).plus(again))
        # The list grows meanwhile, as more of the program's code runs.
        for word in itertools.islice(self._knowledge.words, _MOST_CONSTANTS if slot.open else 0):
            if not slot.fatal and (word.isdigit() or not slot.numeric):
                yield Trial(self.base(slot)[0].setting(slot, word))

    def _graded(self, slot: Slot, value: str, *, accompanied: bool) -> Task:
        line, plain = self.base(slot)
        alone = not (accompanied and any(slot.accepted.values()))
        result = yield Trial((line if alone else self._accompanied(line)).setting(slot, value))
        if alone and not plain.failed:
            self._knowledge.grade(slot, value, result.rivals(plain))
        if result.failed and not plain.failed:
            self._knowledge.retire(slot, value)
        if alone and value == slot.usual[0]:
            _rate(slot, result, plain)

    def _accompanied(self, line: Line) -> Line:
        """Options that stop nothing can ride along, which tries pairs at no cost."""
        harmless = [slot for slot in line.node.choices if slot.harmless]
        for _ in range(min(len(harmless), self.rng.below(4))):
            line = line.setting(self.rng.choice(harmless))
        return line

    def probe(self, slot: Slot, line: Line | None = None, form: str | None = None) -> Task:
        """Find out what the program compares a value with, or a part of one, and try those."""
        line = line or self.base(slot)[0]
        form = form or (NUMBER_MARKER if slot.numeric else WORD_MARKER)
        marker = WORD_MARKER if WORD_MARKER in form else NUMBER_MARKER
        line, study = line.setting(slot, form), Study(marker)
        if (slot, form) in self._studied:
            # A study costs as much as ten runs, and can show nothing new in the same code.
            glance = yield Trial(line)
            if not glance.blocks & ~self._studied[slot, form]:
                return
        marked = yield Trial(line, study=study)
        self._studied[slot, form] = self._studied.get((slot, form), 0) | marked.blocks
        handling = "".join(study.statements)
        if form == WORD_MARKER:
            self._learn_type(slot, line, handling)
        self._knowledge.learn_flags(line.node, study.words)
        complaint = marked.text[max(0, marked.text.rfind(marker) - 200) :] * (marked.status != 0)
        words = unique(study.words, mentions(complaint) if marker in complaint else ())
        words = tuple(w for w in words if marker not in w and (slot.flags or w[0] != "-"))
        context = (slot, form, hash(handling), marked.ending)
        if words and context not in self._tried:
            self._tried.add(context)
            self.spawned.append(self._try(slot, line, form, words, marked))

    def _learn_type(self, slot: Slot, line: Line, handling: str) -> None:
        calls = " ".join(re.findall(r"([\w.]+)\(", handling))
        fresh = [
            word
            for kind in kinds_in(calls)[:3]
            for word in kind.usual[:2] + kind.edge[:8]
            if word not in slot.edge and word not in slot.usual
        ]
        self._knowledge.learn_values(slot, edge=fresh)
        self.spawned.append(self._each(line.setting(slot, word) for word in fresh))
        if re.search(r"\b(int|float)\b", calls):
            self.spawned.append(self.probe(slot, line, NUMBER_MARKER))
        for template, signs in _TEMPLATES.items():
            if template not in slot.templates and re.search(signs, handling):
                slot.templates.append(template)
                self.spawned.append(self.probe(slot, line, template))

    def _try(self, slot: Slot, line: Line, form: str, words: Iterable[str], marked: Result) -> Task:
        """Put each word where the marker was. One that takes another route means something."""
        marker = WORD_MARKER if WORD_MARKER in form else NUMBER_MARKER
        values = [form.replace(marker, word) for word in words]
        # A long list is mostly of like things, such as languages, and each may be slow to load.
        alike = len(values) > _LONG_LIST and form == marker
        tried = self._some(values, _MOST_TRIED // 4) if alike else values[:_LONG_LIST]
        self._knowledge.learn_values(slot, edge=values if alike else ())
        for value in tried[:_MOST_KEYS] if form in _TEMPLATES else ():
            if (slot, value, "tail") not in self._tried:
                self._tried.add((slot, value, "tail"))
                self.probes.append(self.probe(slot, line, _marking_tail(value)))
        commands = form == WORD_MARKER and not alike and slot.node.operands[:1] == [slot]
        for value in tried:
            result = yield Trial(line.setting(slot, value))
            if result.blocks == marked.blocks and result.ending == marked.ending:
                continue
            if commands and not slot.node.declared and re.fullmatch(r"[a-z][a-z_-]+", value):
                self._knowledge.learn_command(slot.node, value)
            better = result.merit >= marked.merit
            self._knowledge.learn_values(slot, *([[value], []] if better else [[], [value]]))
            if marked.status and not result.status:
                self._knowledge.grade(slot, value, True)
            if form in _TEMPLATES and (slot, value) not in self._tried:
                self._tried.add((slot, value))
                variants = _other_values(value)
                self._knowledge.learn_values(slot, edge=variants)
                self.spawned.append(self._each(line.setting(slot, each) for each in variants))

    def reveal(self, line: Line) -> Task:
        """A line that ends in a new complaint, with each flag that may turn off a catch-all."""
        slots = [s for s in line.node.choices if getattr(s.form, "weight", 1) == REVEALING_WEIGHT]
        yield from self._each(line.setting(slot) for slot in slots[:3])

    def follow(self, line: Line, result: Result) -> Task:
        """The neighbours of a line that did something new, the most promising first."""
        used = dict.fromkeys(piece.slot for piece in line.pieces)
        unused = [slot for slot in line.node.choices if slot not in used]
        if any(not slot.flags and word.isalpha() for slot, words in line.pieces for word in words):
            yield Trial(line, study=Study(None))  # The word may lead to another parser.
        steps = [self._vary(line, [*used], unused), self._look_closer(line, [*used], unused)]
        for step in steps if result.status else steps[::-1]:
            yield from step

    def _vary(self, line: Line, used: list[Slot], unused: list[Slot]) -> Task:
        for slot in used:
            yield Trial(line.setting(slot))
            yield Trial(line.without(slot))
        for slot in self._some(unused.copy(), _MOST_TRIED):
            yield Trial(line.setting(slot))

    def _look_closer(self, line: Line, used: list[Slot], unused: list[Slot]) -> Task:
        for slot, values in line.pieces:
            if values and slot.templates and (form := _marking_tail(values[-1])):
                yield from self.probe(slot, line, form)
        for slot in self._some([slot for slot in used if slot.open], 3):
            yield from self.probe(slot, line)
        for slot in self._some([slot for slot in used + unused if slot.templates], 3):
            yield from self.probe(slot, line, self.rng.choice(slot.templates))

    def _some(self, items: list[T], most: int) -> list[T]:
        """Take items out at random."""
        return [items.pop(self.rng.below(len(items))) for _ in items[:most]]

    def example(self, words: list[str]) -> Task:
        yield Trial(Line(self._knowledge.root), tuple(words), Study(None))

    @staticmethod
    def _each(lines: Iterable[Line]) -> Task:
        for line in lines:
            yield Trial(line)


def _rate(slot: Slot, result: Result, plain: Result) -> None:
    slot.fatal = result.failed and not plain.failed
    slot.harmless = (
        bool(slot.flags) and result.rivals(plain) and result.depth >= plain.depth * _NEARLY
    )


def _other_values(keyed: str) -> list[str]:
    if keyed.endswith('"x"}'):
        return [keyed.removesuffix('"x"}') + value + "}" for value in _JSON_VALUES]
    return [*(keyed.removesuffix("x") + value for value in _KEY_VALUES), keyed[:-2]]


def _marking_tail(keyed: str) -> str | None:
    """A value with a key, with the marker in place of the key's value."""
    form, count = re.subn(r'(?<=[=:"])x(?=("\})?$)', WORD_MARKER, keyed)
    return form if count else None
