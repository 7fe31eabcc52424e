"""The systematic part of a run. Each task yields the lines it wants run, and learns from them."""

import re
from collections.abc import Generator, Iterable

from argvfuzz.rng import Rng
from argvfuzz.targets.program.learning.knowledge import Knowledge, Node, Slot
from argvfuzz.targets.program.learning.lines import Line, Piece, filled
from argvfuzz.targets.program.learning.study import NUMBER_MARKER, WORD_MARKER, Study
from argvfuzz.targets.program.learning.syntax import REVEALING_WEIGHT
from argvfuzz.targets.program.learning.trials import Result, Task, Trial
from argvfuzz.targets.program.learning.values import FILE, NUMBER, kinds_in, mentions, unique

# Forms of a value that has keys, with the signs in a statement that suggest each.
_TEMPLATES = {
    f"{WORD_MARKER}=x": r"""["']=["']""",
    f"{WORD_MARKER}:x": r"""["']: ?["']""",
    f'{{"{WORD_MARKER}": "x"}}': r"json|yaml|literal_eval",
}
_KEY_VALUES = ("1", "", "-1")
_JSON_VALUES = ("1", "null", "[]", "{}", "[1]", '{"x": 1}')
_MOST_TRIED = 48
_CLEARLY_DEEPER = 1.08


class Tasks:
    def __init__(self, knowledge: Knowledge, rng: Rng) -> None:
        self.rng = rng
        self.bases: dict[Node, tuple[Line, Result]] = {}  # The deepest plain line of each command.
        self.spawned: list[Task] = []
        self._knowledge = knowledge
        self._tried: set[object] = set()

    def open(self, node: Node) -> Task:
        """Meet a command: its parser, its help, and the plain line that gets furthest into it."""
        path = Line(node) if node.parent is None else Line(node, Line.least(node.parent).pieces)
        yield Trial(path, study=None if node.declared else Study(None))
        for flag in ("--help", "-h"):
            if not node.declared or flag in node.options:
                result = yield Trial(path, (flag,), Study(None))
                self._knowledge.learn_help(node, result.text)
                if node.declared:
                    break
        if not node.declared:
            for word in (f"--{WORD_MARKER}", WORD_MARKER):
                study = Study(WORD_MARKER)
                result = yield Trial(path, (word,), study)
                self._knowledge.learn_flags(node, study.words)
                self._knowledge.learn_help(node, result.text.replace(word, ""))
        self._knowledge.ensure_operands(node)
        self.bases[node] = yield from self._deepest(node)

    def _deepest(self, node: Node) -> Generator[Trial, Result, tuple[Line, Result]]:
        line = Line.least(node)
        best = yield Trial(line, study=Study(None))
        slots = [slot for slot in node.slots if slot.required or not (slot.flags or node.children)]
        for slot in slots:
            start, good = line, list[str]()
            files = FILE.edge if FILE.usual[0] in slot.usual else ()
            samples = [name for name in files if name.startswith("sample.")]
            many = slot.required or slot is node.operands[0]
            for value in unique(slot.usual[:8], samples)[: None if many else 2]:
                result = yield Trial(start.setting(slot, value))
                if result.merit > best.merit * _CLEARLY_DEEPER:
                    line, best = start.setting(slot, value), result
                    good.insert(0, value)
            if good:
                self._knowledge.prefer(slot, [good[0], *slot.usual])
        return line, best

    def base(self, slot: Slot) -> tuple[Line, Result]:
        """A plain line for the slot. An outer command's slot gets any of the inner commands."""
        node = slot.node
        while node.children and (slot.flags or slot.required):
            node = self.rng.choice(list(node.children.values()))
        return self.bases.get(node) or (Line.least(node), Result())

    def sweep(self, slot: Slot) -> Task:
        """One slot in each state: usual, without its value, twice, and with every edge value."""
        line, plain = self.base(slot)
        first = yield Trial(line.setting(slot))
        slot.harmless = bool(slot.flags) and first.merit >= plain.merit * 0.97 > 0
        if not slot.valued:
            yield Trial(Line.least(slot.node).setting(slot))
            yield Trial(self._accompanied(line.setting(slot).plus(filled(slot))))
            return
        edges, usual = slot.edge.copy(), slot.usual[1:12]
        for rank, value in enumerate(edges):
            line = self.base(slot)[0]
            yield Trial((self._accompanied(line) if rank > 1 else line).setting(slot, value))
            if rank == 0:
                yield Trial(line.without(slot).plus(Piece(slot, ())))
            if rank == 3:
                yield Trial(line.setting(slot).plus(filled(slot, slot.usual[-1])))
                yield Trial(Line.least(slot.node).setting(slot))
            if usual:
                yield Trial(line.setting(slot, usual.pop(0)))
        for value in usual:
            yield Trial(line.setting(slot, value))

    def _accompanied(self, line: Line) -> Line:
        """Options that stop nothing can ride along, which tries pairs at no cost."""
        harmless = [slot for slot in line.node.choices if slot.harmless]
        for _ in range(min(len(harmless), self.rng.below(4))):
            line = line.setting(self.rng.choice(harmless))
        return line

    def probe(self, slot: Slot, line: Line | None = None, form: str | None = None) -> Task:
        """Find out what the program compares a value with, or a part of one, and try those."""
        line = line or self.base(slot)[0]
        numeric = slot.form.values.edge[-len(NUMBER.edge) :] == NUMBER.edge
        form = form or (NUMBER_MARKER if numeric else WORD_MARKER)
        marker = WORD_MARKER if WORD_MARKER in form else NUMBER_MARKER
        study = Study(marker)
        marked = yield Trial(line.setting(slot, form), study=study)
        handling = "".join(study.statements)
        if form == WORD_MARKER:
            self._learn_type(slot, line, handling)
        if not slot.node.declared:
            self._knowledge.learn_flags(line.node, study.words)
        complaint = marked.text[max(0, marked.text.rfind(marker) - 200) :] * (marked.status != 0)
        words = unique(study.words, mentions(complaint) if marker in complaint else ())
        words = tuple(w for w in words if marker not in w and (slot.flags or w[0] != "-"))
        if words:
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
        context = (slot, form, line.shape, marked.ending)
        values = [
            form.replace(marker, word) for word in words if (context, word) not in self._tried
        ]
        self._tried.update((context, word) for word in words)
        spare = [values.pop(self.rng.below(len(values))) for _ in values[_MOST_TRIED:]]
        self._knowledge.learn_values(slot, edge=spare)
        for value in values:
            result = yield Trial(line.setting(slot, value))
            if result.route == marked.route and result.ending == marked.ending:
                continue
            better = result.merit >= marked.merit
            self._knowledge.learn_values(slot, *([[value], []] if better else [[], [value]]))
            if better and marked.status and not result.status and form == marker:
                self._knowledge.prefer(slot, self._proven(slot, value))
            if form in _TEMPLATES and (slot, value) not in self._tried:
                self._tried.add((slot, value))
                variants = _other_values(value)
                self._knowledge.learn_values(slot, edge=variants)
                self.spawned.append(self._each(line.setting(slot, each) for each in variants))

    def _proven(self, slot: Slot, value: str) -> list[str]:
        """The slot's words that have been seen to work where a made-up one doesn't."""
        self._tried.add((slot, value, True))
        return [word for word in slot.usual if (slot, word, True) in self._tried]

    def follow(self, line: Line, result: Result) -> Task:
        """The neighbours of a line that did something new, the most promising first."""
        used = dict.fromkeys(piece.slot for piece in line.pieces)
        unused = [slot for slot in line.node.choices if slot not in used]
        if result.status and not result.failed:
            for slot in [s for s in unused if getattr(s.form, "weight", 1) == REVEALING_WEIGHT][:3]:
                yield Trial(line.setting(slot))
        if not result.fresh or result.failed:
            return
        for slot in [*used, *unused]:
            for template in slot.templates:
                yield from self.probe(slot, line, template)
        for slot, values in line.pieces:
            if values and slot.templates and (form := _marking_tail(values[-1])):
                yield from self.probe(slot, line, form)
        for slot in self._some([s for s in [*used, *unused] if s.open], 6):
            yield from self.probe(slot, line)

    def _some(self, slots: list[Slot], most: int) -> list[Slot]:
        return [slots.pop(self.rng.below(len(slots))) for _ in slots[:most]]

    def example(self, words: list[str]) -> Task:
        yield Trial(Line(self._knowledge.root), tuple(words), Study(None))

    @staticmethod
    def _each(lines: Iterable[Line]) -> Task:
        for line in lines:
            yield Trial(line)


def _other_values(keyed: str) -> list[str]:
    if keyed.endswith('"x"}'):
        return [keyed.removesuffix('"x"}') + value + "}" for value in _JSON_VALUES]
    return [*(keyed.removesuffix("x") + value for value in _KEY_VALUES), keyed[:-2]]


def _marking_tail(keyed: str) -> str | None:
    """A value with a key, with the marker in place of the key's value."""
    form, count = re.subn(r'(?<=[=:"])x(?=("\})?$)', WORD_MARKER, keyed)
    return form if count else None
