"""Gives a git repository to each command that looks for one, speaks of git, or may run it."""

import re

from argvfuzz.execute.executor import Observed, Outcome
from argvfuzz.mutation.contents.repository import FOLDER, is_inside, repository
from argvfuzz.search.bases import base_of, deepest
from argvfuzz.search.corpus import Seed
from argvfuzz.search.progress import merit
from argvfuzz.search.stage import Job, Stage
from argvfuzz.syntax.line import Line

_SIGNS = re.compile(r"(?i)\bgit\b|\brepository\b")


class Repository(Stage):
    name = "repository"
    needs = Observed.ACCESS
    share = 2

    def on_seed(self, seed: Seed) -> None:
        line, outcome, search = seed.line, seed.outcome, self.search
        if not seed.is_promising or any(map(is_inside, seed.given.files)):
            return
        is_base = line == base_of(search, line.node)[0]
        complains = bool(outcome.status and _SIGNS.search(outcome.text))
        may_run_git = is_base and not {"git", FOLDER}.isdisjoint(search.syntax.constants)
        is_wanted = complains or may_run_git or any(map(is_inside, outcome.access.sought))
        if is_wanted and search.is_first("repository", line.node, is_base or outcome.complaint):
            self.add(self._offer(line, outcome), urgent=is_base)

    def _offer(self, line: Line, without: Outcome) -> Job:
        search = self.search
        inside = line.within(line.setup.replace(files={**line.setup.files, **repository()}))
        outcome = yield inside
        if outcome.is_like(without) and (outcome.coverage or outcome.status == without.status):
            return
        search.keep(inside, outcome)
        if line != base_of(search, line.node)[0]:
            return
        if without.status and not outcome.failed:
            search.set_base(*(yield from deepest(search, inside)))
        elif merit(outcome) > merit(without):
            search.set_base(inside, outcome)
