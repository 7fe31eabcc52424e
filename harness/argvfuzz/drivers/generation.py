"""The search for a valid driver, by template or by model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from argvfuzz.drivers.checker import DriverChecker
from argvfuzz.drivers.prompts import Prompts, code_in, completed
from argvfuzz.drivers.records import Attempt, Records
from argvfuzz.drivers.subject import Draft, Drafts, Subject
from argvfuzz.drivers.verdict import Fault, Verdict

if TYPE_CHECKING:
    from argvfuzz.drivers.model import LanguageModel, Messages, Reply


@dataclass(frozen=True)
class Generation:
    subject: Subject
    records: Records
    iterations: int
    seconds: float | None  # None: don't validate.
    checker: DriverChecker | None
    judged: Callable[[Attempt], None]

    def by_template(self, documents: str) -> None:
        drafts = self.subject.drafts(documents)
        draft = next(drafts)
        for _ in range(self.iterations):
            attempt = Attempt(1)
            verdict = self._try(attempt, draft)
            if verdict is None or verdict.valid:
                return
            following = _after(drafts, verdict)
            mends = following is not None and following.excuses_last
            if not mends:
                self._keep_crash(attempt)
            if following is None or (verdict.found_bug and not draft.guessed and not mends):
                return
            draft = following

    def by_model(self, model: "LanguageModel", prompts: Prompts, rounds: int) -> None:
        """Without a template's driver to beat, the first valid one ends the search."""
        for number in range(1, rounds + 1):
            best = self.records.best if prompts.strategy.from_template else None
            if best and best.verdict and best.verdict.found_bug:
                return
            verdict = self._round(model, prompts, number, best)
            if verdict is None or verdict.found_bug:
                return
            if verdict.valid and not prompts.strategy.from_template:
                return

    def _round(
        self, model: "LanguageModel", prompts: Prompts, number: int, best: Attempt | None
    ) -> Verdict | None:
        """The verdict on its last driver; none if drivers aren't validated."""
        prompt, language = _opening(prompts, best), self.subject.language
        shown = best.draft.source if best and best.draft else ""
        answers = {self._gist(shown)} if shown else set()  # A copy is a repeated reply too.
        verdict = best.verdict if best else None
        for _ in range(self.iterations if prompts.strategy.repairs else 1):
            attempt = Attempt(number, prompt)
            self.records.save(attempt)
            attempt.reply = reply = model.ask(prompt)
            code = completed(code_in(reply.text, language), shown, language)
            if (answer := self._gist(code or reply.text)) in answers:
                self.records.save(attempt)
                break  # The same repair prompt would follow, and the same reply.
            answers.add(answer)
            if verdict := _unusable(reply, code):
                self._judge(attempt, verdict)
            else:
                verdict = self._try(attempt, Draft(code))
                self._keep_crash(attempt)
                if verdict is None or verdict.valid or verdict.found_bug:
                    break
            prompt = prompts.repair(attempt.draft.source if attempt.draft else "", verdict)
        return verdict

    def _gist(self, source: str) -> str:
        return " ".join(self._with_commands(source).split())

    def _try(self, attempt: Attempt, draft: Draft) -> Verdict | None:
        source = self._with_commands(draft.source)
        attempt.draft = replace(draft, source=source)
        self.records.save(attempt)
        if self.seconds is None:
            return None
        verdict = self.subject.validate(source, self.seconds)
        if verdict.valid and self.checker:
            verdict = self.checker.review(source, verdict)
        self._judge(attempt, verdict)
        return verdict

    def _keep_crash(self, attempt: Attempt) -> None:
        if attempt.draft and attempt.verdict and attempt.verdict.possible_bug:
            self.records.save_crash(attempt.draft.source, attempt.verdict)

    def _judge(self, attempt: Attempt, verdict: Verdict) -> None:
        attempt.verdict = verdict
        self.records.save(attempt)
        self.judged(attempt)

    def _with_commands(self, source: str) -> str:
        build, run = self.subject.commands(Path(self.records.driver.name))
        lines = [f"A fuzz driver for {self.subject.name}. In this file's folder:"]
        lines += [f"  {command}" for command in (build, run) if command]
        heading = "".join(f"{self.subject.language.comment} {line}\n" for line in lines)
        return f"{heading}\n{source.removeprefix(heading).lstrip()}"


def _opening(prompts: Prompts, best: Attempt | None) -> "Messages":
    if best is None or best.draft is None or best.verdict is None:
        return prompts.first()
    ask = prompts.improve if best.verdict.valid else prompts.repair
    return ask(best.draft.source, best.verdict)


def _unusable(reply: "Reply", code: str) -> Verdict | None:
    if reply.withheld:
        return Verdict(Fault.NO_CODE, reply.withheld)
    if reply.cut_off and reply.text.count("```") < 2:
        return Verdict(Fault.CUT_OFF, "The reply was cut off at the model's limit on tokens.")
    return None if code else Verdict(Fault.NO_CODE, "The reply holds no code.")


def _after(drafts: Drafts, verdict: Verdict) -> Draft | None:
    try:
        return drafts.send(verdict)
    except StopIteration:
        return None
