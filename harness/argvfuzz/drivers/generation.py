"""The search for a valid driver, by template or by model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from argvfuzz.drivers.checker import DriverChecker
from argvfuzz.drivers.prompts import Prompts, code_in
from argvfuzz.drivers.records import Attempt, Records
from argvfuzz.drivers.subject import Draft, Drafts, Subject
from argvfuzz.drivers.verdict import Fault, Verdict

if TYPE_CHECKING:
    from argvfuzz.drivers.model import LanguageModel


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
            if following is None or (_found_bug(verdict) and not draft.guessed and not mends):
                return
            draft = following

    def by_model(self, model: "LanguageModel", prompts: Prompts, rounds: int) -> None:
        for number in range(1, rounds + 1):
            prompt = prompts.first()
            for _ in range(self.iterations if prompts.strategy.repairs else 1):
                attempt = Attempt(number, prompt)
                self.records.save(attempt)
                attempt.reply = reply = model.ask(prompt)
                code = code_in(reply.text, self.subject.language)
                if reply.withheld:
                    self._judge(attempt, Verdict(Fault.NO_CODE, reply.withheld))
                elif reply.cut_off and reply.text.count("```") < 2:
                    message = "The reply was cut off at the model's limit on tokens."
                    self._judge(attempt, Verdict(Fault.CUT_OFF, message))
                elif not code:
                    self._judge(attempt, Verdict(Fault.NO_CODE, "The reply holds no code."))
                else:
                    verdict = self._try(attempt, Draft(code))
                    self._keep_crash(attempt)
                    if verdict is None or verdict.valid or _found_bug(verdict):
                        return
                assert attempt.verdict is not None
                source = attempt.draft.source if attempt.draft else ""
                prompt = prompts.repair(source, attempt.verdict)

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


def _after(drafts: Drafts, verdict: Verdict) -> Draft | None:
    try:
        return drafts.send(verdict)
    except StopIteration:
        return None


def _found_bug(verdict: Verdict) -> bool:
    """To repair a driver that works until it meets a bug would be to steer it round the bug."""
    return verdict.possible_bug and verdict.settled
