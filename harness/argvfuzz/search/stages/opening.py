"""Meets each command: its parser, its help, and the plain line that gets furthest into it."""

from collections import deque

from argvfuzz.checkout.material import load
from argvfuzz.execute.executor import Observed
from argvfuzz.inputs.input import Input
from argvfuzz.mutation.values import FILE
from argvfuzz.observe.trace import WORD_MARKER
from argvfuzz.search.bases import base_of, deepest, is_blocked, try_as_base
from argvfuzz.search.corpus import Seed
from argvfuzz.search.progress import merit
from argvfuzz.search.stage import Job, Stage, Steps, Traced, each
from argvfuzz.search.stages.pairs import add_partners
from argvfuzz.syntax.guessing import unique
from argvfuzz.syntax.helptext.asking import ALL_WAYS, USUAL_WAYS, best_help
from argvfuzz.syntax.line import Line
from argvfuzz.syntax.syntax import MANY_COMMANDS
from argvfuzz.syntax.tree import Subcommand

# If all commands took turns, none would have a base until nearly all have. If only one did, a slow
# command would hold up the rest.
_AT_ONCE = 6


class Opening(Stage):
    name = "opening"
    needs = Observed.COVERAGE
    share = 10
    opens = True

    def start(self) -> None:
        self._examples: list[Line] = []  # The user's.
        self._waiting: deque[Job] = deque()  # Each opens one command, or a table of them.
        self._openers = 0  # The jobs that work through those.
        self._models: dict[object, Subcommand] = {}  # By what their plain lines have shown.
        for given in self.search.syntax.guide.inputs:
            self.add(self._try_example(given))

    def on_syntax(self) -> None:
        syntax = self.search.syntax
        while syntax.examples:
            self.add(each([Traced(Line(syntax.root).input(*syntax.examples.pop(0)))]))
        new = list(filter(self.search.is_first, syntax.nodes))
        if len(new) > MANY_COMMANDS:
            self._waiting.append(self._open_many([node for node in new if node.parent]))
            new = [node for node in new if not node.parent]
        self._waiting += map(self._open, new)
        for _ in range(min(_AT_ONCE - self._openers, len(self._waiting))):
            self._openers += 1
            self.add(self._open_waiting(), urgent=True)

    def on_seed(self, seed: Seed) -> None:
        line, corpus = seed.line, self.search.corpus
        is_better_base = corpus.improved[line.node] and corpus.bases[line.node][0] is line
        if is_better_base and not line.setup.plain and self.search.is_first("shared", line.setup):
            self.add(self._share_setup(line.setup))

    def _open_waiting(self) -> Job:
        while self._waiting:
            yield from self._waiting.popleft()
        self._openers -= 1

    def _open_many(self, nodes: list[Subcommand]) -> Job:
        """Of the commands in a table, those that the code names have code of their own."""
        named = {*self.search.syntax.words}
        named.update(it.name for line in self._examples for it in line.node.chain)
        for node in sorted(nodes, key=lambda node: node.name not in named):
            yield from self._open_one_of_many(node)

    def _open_one_of_many(self, node: Subcommand) -> Job:
        """A command whose plain line runs just as another's takes that one's base."""
        search = self.search
        if not node.declared or node.children or any(it.node is node for it in self._examples):
            yield from self._open(node)
            return
        outcome = yield Line.least(node)
        forms = tuple(slot.form for slot in node.slots if slot.required or not slot.flags)
        key = node.parent, forms, outcome.coverage, outcome.status
        model = self._models.setdefault(key, node)
        if model is node:
            for slot in node.slots:
                slot.price = 1  # Other commands have such a slot, but not this code behind it.
            yield from self._open(node)
            return
        line = _like(base_of(search, model)[0], node)
        search.set_base(line, (yield line))
        self.add(self._read_help(_path_to(node)))

    def _read_help(self, path: Line) -> Job:
        for name in self.search.syntax.learn_help(path.node, (yield from self._ask_for_help(path))):
            self.add(self._confirm_command(path, name), urgent=True)

    def _open(self, node: Subcommand) -> Job:
        search, path = self.search, _path_to(node)
        yield path if node.declared else Traced(path)
        yield from self._read_help(path)
        yield from (self._find_leftovers if node.declared else self._find_flags)(path)
        line, best = yield from deepest(search, Line.least(node))
        for example in [it for it in self._examples if it.node is node]:
            outcome = yield example
            line, best = (example, outcome) if merit(outcome) > merit(best) else (line, best)
        search.set_base(line, best)

    def _ask_for_help(self, path: Line) -> Steps[str]:
        syntax, node, answers = self.search.syntax, path.node, dict[str, str]()
        known = [syntax.help_flag] if syntax.help_flag else []
        ways = unique(known, USUAL_WAYS if node.parent else ALL_WAYS)
        declared = [way for way in ways if node.declared and (way in node.options or way in known)]
        # A program may look for the request itself, before its parser sees the line.
        for way in declared[:1] or (ways[:1] if node.declared else ways):
            answers[way] = (yield Traced(path.input(way))).text
        way, text = best_help(answers.items())
        if node.parent is None:
            syntax.help_text = text
            if not node.declared:  # Now an executable's table of options can be understood.
                syntax.help_flag = way
                yield Traced(path.input(way))
        return text

    def _confirm_command(self, path: Line, name: str) -> Job:
        stranger = yield path.input(WORD_MARKER)
        outcome = yield path.input(name)
        if (outcome.coverage, outcome.complaint) != (stranger.coverage, stranger.complaint):
            self.search.syntax.learn_command(path.node, name)

    def _find_flags(self, path: Line) -> Job:
        """With no parser to read, see what a strange word is compared with and told."""
        syntax = self.search.syntax
        for word in (f"--{WORD_MARKER}", WORD_MARKER):
            outcome = yield Traced(path.input(word), WORD_MARKER)
            syntax.learn_flags(path.node, outcome.trace.words)
            syntax.learn_help(path.node, outcome.text.replace(word, ""))
        syntax.learn_flags(path.node, () if path.node.parent else syntax.likely_flags)
        syntax.ensure_operands(path.node)

    def _find_leftovers(self, path: Line) -> Job:
        """A parser that declares no operand may still hand on the words that it doesn't know."""
        node, least = path.node, Line.least(path.node)
        yield least.input(f"--{WORD_MARKER}")
        if not node.operands and not node.children:
            without = yield least
            outcome = yield least.input(FILE.usual[0])
            if outcome.coverage & ~without.coverage and "unrecognized" not in outcome.complaint:
                self.search.syntax.ensure_operands(node)

    def _try_example(self, given: Input) -> Job:
        """The user's values become the usual ones, and the line a base if it gets further."""
        search, syntax = self.search, self.search.syntax
        words = (word.rpartition("=")[2] for argv in (*given.before, given.argv) for word in argv)
        material = load(search.instruments.material_file)
        named = [it for it in words if material.has(it) and it not in syntax.root.children]
        files = {k: it for k, it in material.files_for(named).items() if k not in syntax.files}
        setup = given.replace(files=files)
        yield Traced(Line(syntax.root).within(setup).input(*given.argv))
        line = syntax.line_of(setup)
        for piece in line.pieces:
            syntax.prefer(piece.slot, [*piece.values, *piece.slot.usual])
        self._examples.append(line)
        outcome = yield line
        if search.corpus.improves(line, outcome):
            search.set_base(line, outcome)
        add_partners(search, line)

    def _share_setup(self, setup: Input) -> Job:
        """What has opened one command up may do so for others that get nowhere."""
        bases = self.search.corpus.bases
        for node in list(bases):
            base, plain = bases[node]
            if is_blocked(plain) and not node.dispatches:
                yield from try_as_base(self.search, base.within(setup))
            if (least := Line.least(node)).shape[1] < base.shape[1]:
                yield from try_as_base(self.search, least.within(setup))


def _path_to(node: Subcommand) -> Line:
    return Line(node, Line.least(node.parent).pieces if node.parent else ())


def _like(model: Line, node: Subcommand) -> Line:
    """The line for a sibling command, without the options that this one lacks."""
    own = dict(zip(model.node.operands, node.operands, strict=False))
    own |= {
        it: node.options[flag] for flag, it in model.node.options.items() if flag in node.options
    }
    kept = (it for it in model.pieces if it.slot in own or it.slot.node is not model.node)
    return Line(
        node, tuple(it._replace(slot=own.get(it.slot, it.slot)) for it in kept), model.setup
    )
