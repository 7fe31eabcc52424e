"""What each strategy tells a model, and how code is taken from its reply."""

import re
import textwrap
from dataclasses import dataclass

from argvfuzz.drivers.references import References
from argvfuzz.drivers.subject import DriverLanguage, Subject
from argvfuzz.drivers.verdict import Fault, Verdict

_NEAR_LINES, _NEAR_FUNCTIONS = 3, 6
_SHELLS = ("sh", "bash", "shell", "console")
_LONGEST_QUOTE = 12_000
_REWRITE = (
    "Rewrite this function to reach more of the library: let the input vary more of the "
    "arguments, or give it a shape that gets past the first checks."
)


@dataclass(frozen=True)
class Strategy:
    declaration: bool = False
    documentation: bool = False
    examples: bool = False
    repairs: bool = False
    from_template: bool = False  # The model is asked to make the best driver so far reach more.


STRATEGIES = {
    "naive": Strategy(),
    "bactx": Strategy(declaration=True),
    "doctx": Strategy(declaration=True, documentation=True),
    "ugctx": Strategy(declaration=True, documentation=True, examples=True),
    "iter-ba": Strategy(declaration=True, repairs=True),
    "iter-all": Strategy(declaration=True, documentation=True, examples=True, repairs=True),
    "improve": Strategy(
        declaration=True, documentation=True, examples=True, repairs=True, from_template=True
    ),
}

_ADVICE = {
    Fault.NO_CODE: "Answer with the whole driver in one fenced code block.",
    Fault.CUT_OFF: "Write a shorter driver, with no text around it.",
    Fault.COMPILE: "Mend the error. Use only names that the library declares.",
    Fault.REDEFINED: "Remove your own definition, and call the library's.",
    Fault.TAMPERING: "Leave signals, processes, the sanitizers and the fuzzer's flags alone.",
    Fault.LINK: "Call only functions that the library defines, and define the entry point.",
    Fault.DRIVER_CRASH: "Check the driver's own bounds, terminators, conversions and null values.",
    Fault.EXIT: "Never end the process: return from the entry point after each input.",
    Fault.LIBRARY_CRASH: "Look for a broken precondition: a missing set-up call or callback, a "
    "wrong type, length or lifetime, or an error that the library documents. Do not filter out "
    "this one input, which would hide a real bug.",
    Fault.TIMEOUT: "Make every loop end, and bound the counts that come from the input.",
    Fault.MEMORY: "Bound the sizes that come from the input, and keep nothing between inputs.",
    Fault.NOT_CALLED: "Call the function directly, on a path that most inputs take.",
    Fault.LEAK: "Release all that is allocated, on every path, with the matching function.",
    Fault.SWALLOWED: "Catch only the exceptions that the function raises for bad input.",
    Fault.CONSTANT_DATA: "Build the function's arguments from the bytes of the input.",
    Fault.NO_GROWTH: "The function seems to refuse every call at once. Check its other arguments.",
    Fault.CHECKER: "Change the driver so that this objection no longer holds.",
}


@dataclass(frozen=True)
class Prompts:
    subject: Subject
    strategy: Strategy
    references: References

    def first(self) -> list[dict[str, str]]:
        language = self.subject.language
        system = (
            f"You write fuzz drivers in {language.name}. {language.rules} "
            "Answer with one complete source file in one fenced code block."
        )
        return [{"role": "system", "content": system}, {"role": "user", "content": self._task()}]

    def improve(self, source: str, verdict: Verdict) -> list[dict[str, str]]:
        """For a valid driver."""
        system, task = self.first()
        language = self.subject.language
        if function := _function_in(source, language):
            request, reply = language.lesson
            content = _sections(task["content"], _titled("A driver that works", function))
            return [
                {"role": "user", "content": _sections(request, _REWRITE)},
                {"role": "assistant", "content": reply},
                {"role": "user", "content": _sections(content, _REWRITE)},
            ]
        content = _sections(
            task["content"],
            _titled("A driver that works", source[:_LONGEST_QUOTE]),
            f"With it, {verdict.coverage}." if verdict.coverage else "",
            "Make it reach more of the library: vary the other arguments with the input, or give "
            "the input a shape that gets past the first checks. Keep its imports and its entry "
            "point as they are. Give the whole changed file.",
        )
        return [system, {"role": "user", "content": content}]

    def repair(self, source: str, verdict: Verdict) -> list[dict[str, str]]:
        """Only the latest driver is quoted, so a prompt doesn't grow with each repair."""
        assert verdict.fault is not None
        lines = source.splitlines()
        number = verdict.line if verdict.line and verdict.line <= len(lines) else None
        near = lines[max(0, number - 1 - _NEAR_LINES) : number + _NEAR_LINES] if number else lines
        failing = lines[number - 1] if number else ""
        names = re.findall(r"[A-Za-z_]\w*", "\n".join([failing, *near]))
        declared = list(self.subject.declarations(dict.fromkeys(names)).items())[:_NEAR_FUNCTIONS]
        uses = [use for name, _ in declared for use in self._uses(name, 1)]
        system, task = self.first()
        content = _sections(
            task["content"],
            _titled("Your last driver", source[:_LONGEST_QUOTE]),
            f"It is not valid ({verdict.fault}). {verdict.message}",
            _titled(f"The failing line, {number}", failing),
            _titled("Diagnostic", verdict.diagnostic),
            _titled("The input", "" if verdict.input is None else repr(verdict.input[:200])),
            _titled("Declarations of the functions near it", "\n".join(t for _, t in declared)),
            _titled("Their uses", "\n\n".join(dict.fromkeys(uses))),
            f"{_ADVICE[verdict.fault]} Give the whole corrected file.",
        )
        return [system, {"role": "user", "content": content}]

    def _task(self) -> str:
        subject, parts = self.subject, []
        if self.strategy.declaration:
            parts.append(_titled("Declaration", subject.declaration()))
        if self.strategy.documentation:
            text = _sections(subject.documentation(), self.references.documentation(subject.called))
            parts.append(_titled("Documentation", text))
        parts.append(_titled("Example uses", "\n\n".join(self._uses(subject.called, 3))))
        return _sections(f"Write a fuzz driver for the function {subject.name}.", *parts)

    def _uses(self, name: str, count: int) -> list[str]:
        return self.references.uses(name, count) if self.strategy.examples else []


def code_in(reply: str, language: DriverLanguage) -> str:
    """The driver in a reply: the last block with an entry point, or else the longest."""
    reply = re.sub(r"<think>.*?</think>", "", reply.replace("\r\n", "\n"), flags=re.DOTALL)
    fenced = r"^[^`\n]*?(```+|~~~+)([^`\n]*)\n(.*?)(?:^[ \t]*\1|\1[ \t]*$|\Z)"
    found = re.findall(fenced, reply, re.DOTALL | re.MULTILINE)
    blocks = [block for _, label, block in found if label.strip() not in _SHELLS]
    if not found and language.entry in reply:
        blocks = [reply]
    whole = [block for block in blocks if language.entry in block]
    code = textwrap.dedent(whole[-1] if whole else max(blocks, key=len, default="")).strip()
    return f"{code}\n" if code else ""


def completed(code: str, driver: str, language: DriverLanguage) -> str:
    """A function that a model has given by itself, in its place in the driver."""
    old, new = _function_in(driver, language), _function_in(code, language)
    if not (old and new) or "atheris.Fuzz(" in code:
        return code
    before, _, after = driver.partition(old)
    # What stands before it, such as an import, goes after the driver's own, which have coverage.
    head, gap, decorator = before.rpartition("\n\n")
    helpers = re.sub(r"(?m)^@.*\n\Z", "", code.partition(new)[0]).strip()
    return "".join([head, gap, helpers and f"{helpers}\n\n\n", decorator, new, after])


def _function_in(source: str, language: DriverLanguage) -> str:
    found = re.search(language.function, source[:_LONGEST_QUOTE])
    return found[0] if found else ""


def _titled(title: str, text: str) -> str:
    return f"{title}:\n```\n{text.rstrip()}\n```" if text.strip() else ""


def _sections(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
