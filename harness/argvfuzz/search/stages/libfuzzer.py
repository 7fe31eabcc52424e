"""Leaves turns to libFuzzer, which picks a parent from its own corpus for the mutator of argvs."""

import itertools

from argvfuzz.search.stage import Stage, each


class LibFuzzer(Stage):
    name = "libfuzzer"

    def start(self) -> None:
        self.add(each(itertools.repeat(None)))
