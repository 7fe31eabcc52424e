"""Adds to a program's syntax what traced runs show: its parsers, tables and constants."""

import operator
import re
from collections.abc import Callable

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input, text_of
from argvfuzz.observe.constants import is_word, words_in
from argvfuzz.observe.runtime_log import Tag
from argvfuzz.observe.trace import Trace
from argvfuzz.syntax import parsers, tables
from argvfuzz.syntax.declared import Declared
from argvfuzz.syntax.syntax import MANY_COMMANDS, Syntax
from argvfuzz.syntax.tree import Subcommand

_MOST_KEYWORDS = 2000


class Learner:
    def __init__(
        self, syntax: Syntax, as_program: Callable[[Callable[[], object]], object] = operator.call
    ) -> None:
        """`as_program` calls a function that may run the program's own code."""
        self.syntax = syntax
        self._as_program = as_program
        self._seen: set[object] = set()  # Functions and keywords.
        self._tables: set[object] = set()
        self._spent: set[tuple[str, ...]] = set()  # Series of parsing calls that had nothing new.

    def learn(self, argv: list[str], node: Subcommand, trace: Trace) -> None:
        """`node` is the command that the line is of."""
        syntax = self.syntax
        trace.words = {word: None for word in trace.words if not syntax.guide.is_secret(word)}
        calls, growth = tuple(it.function for it in trace.sightings), syntax.growth
        if node.declared and len(syntax.nodes) > MANY_COMMANDS and calls in self._spent:
            parsed = True
        elif (parsed := self._learn_parsers(argv, trace)) and syntax.growth == growth:
            self._spent.update([calls] if trace.marker is None else [])
        for code in trace.codes:
            place = (code.co_filename, code.co_firstlineno)
            if place not in self._seen and code.co_name != "<module>":
                self._seen.add(place)
                syntax.learn_words(words_in(code))
            if not node.declared and not parsed:
                syntax.learn_flags(node, words_in(code))
        self._learn_tables(argv, trace)
        for word in {it.second: None for it in trace.log if it.tag == Tag.KEYWORD}:
            if word not in self._seen and b"\0" not in word:
                self._seen.add(word)
                syntax.keywords += [text_of(word)][: _MOST_KEYWORDS - len(syntax.keywords)]

    def learn_strings(self, strings: list[str], is_script: bool) -> None:
        """Those in an executable's file."""
        tokens = self.syntax.constants = tables.tokens_in(strings, is_script)
        self.syntax.likely_flags = tuple(tables.flags_in(strings, tokens))
        self.syntax.learn_words(filter(is_word, tokens))

    def survey(self, run: Callable[[Input], Outcome]) -> None:
        """Learn the commands and flags that the user has chosen among; UserError if one is none.

        `run` traces an input.
        """
        syntax, guide = self.syntax, self.syntax.guide
        paths = [it[:end] for it in (*guide.only, *guide.skipped) for end in range(len(it))]
        for path in dict.fromkeys([(), *paths]) if guide.selects else ():
            argv = [*path, "--help"]
            outcome = run(Input(argv))
            self._learn_parsers(argv, outcome.trace)
            for node in (node for node in syntax.nodes if node.path == path):
                for name in syntax.learn_help(node, outcome.text):
                    guide.takes_command((*path, name))
        parents = {it.path for it in syntax.nodes if it.declared and not it.loose}
        complete = not guide.only and all(node.declared for node in syntax.nodes)
        guide.check(syntax.program, parents, complete and not guide.skipped)
        for path in guide.only:
            syntax.learn_path(path)

    def _learn_parsers(self, argv: list[str], trace: Trace) -> bool:
        """Says whether a Python parser has worked."""
        found: list[tuple[list[str] | None, Declared]] = []
        # A marked run is about its word, and meets the parsers that a plain one has met.
        known = trace.marker is not None and self.syntax.root.declared
        if trace.sightings and not known:
            # Listing a lazy group's commands runs the program's code.
            self._as_program(lambda: found.extend(parsers.read(trace.sightings)))
        for words, declared in found:
            self.syntax.learn_parser(argv, words, declared)
        return bool(trace.sightings if known else found)

    def _learn_tables(self, argv: list[str], trace: Trace) -> None:
        """A table waits for the help, which says what its values mean."""
        help_text = self.syntax.help_text
        for table in tables.tables_in(trace.log):
            if help_text is not None and table not in self._tables:
                # The first table is the program's, and a later one belongs to the line's command.
                path = [it for it in argv[:1] if self._tables and re.fullmatch(r"[a-z][a-z-]+", it)]
                self._tables.add(table)
                declared = tables.from_table(table, "" if path else help_text)
                self.syntax.learn_parser(argv, argv[len(path) :], declared)
