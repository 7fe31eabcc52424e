"""A successful line that asks for JSON prints JSON, or JSON lines."""

import re
from collections.abc import Collection, Hashable, Iterator
from json import JSONDecodeError, JSONDecoder  # A target may replace those in `json`.
from typing import NoReturn

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.observe.failure import BAD_OUTPUT, Failure
from argvfuzz.oracles.oracle import RunInput
from argvfuzz.oracles.promises.check import Check, flags_in, succeeded
from argvfuzz.syntax.manual import ManualLine, Use
from argvfuzz.syntax.promised import json_by_default, json_values

_LONGEST_OUTPUT = 1 << 15  # Characters. A longer one may not have been kept whole.
_SHOWN = 60
# Such an option asks for something around the JSON, or for parts of it as plain text.
_DECORATES = re.compile(
    r"(?i)raw|null|nul\b|zero|print0|template|delim|separat|prefix|suffix|header|footer|encoding"
    r"|indent|newline|eol|\bseq\b|format|interactive|prompt"
)
# The help limits an option to some lines, as in "only in conjunction with -L".
_CONDITIONAL = re.compile(r"(?i)\b(only|requires?|needs|with|when)\b[^.]*[\s`'\"(]--?\w")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SPACE = re.compile(r"[ \t\r\n]*")


class _NoNumber(ValueError):
    pass


def _refuse(word: str) -> NoReturn:
    raise _NoNumber(word)


_DECODER = JSONDecoder(parse_constant=_refuse, parse_int=str, parse_float=str)


class BadOutput(Check):
    name = BAD_OUTPUT

    def traits(self, given: Input, outcome: Outcome) -> Collection[Hashable]:
        if not succeeded(outcome) or not 0 < len(outcome.out) < _LONGEST_OUTPUT:
            return ()
        line = (given.argv or given.stdin) and self.manual.read(given.argv)
        fault = line and (_asking(line) or _by_default(line, outcome)) and _fault(outcome.out)
        return {fault[0], (frozenset(flags_in(given)), fault[0])} if fault else ()

    def judge(
        self, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
    ) -> Iterator[Failure]:
        asking, fault = _asking(line), _fault(outcome.out)
        if fault is None:
            return
        if asking is None:
            # An option may ask for another format, but none for a number that JSON lacks.
            if fault[0] == "no number" or (fault[0] == "malformed" and not line.uses):
                broken = f"it printed what is not JSON: {fault[1]}"
                promise = f'its help says: "{_by_default(line, outcome)}"'
                yield self.failure(given, line.place(fault[0]), broken, promise)
            return
        others = [it for it in line.uses if it is not asking]
        if any(it.option is asking.option for it in others) or _went_to_a_file(outcome):
            return
        if re.match(r"(?i)\W*usage", outcome.out):
            return
        if any(at < asking.start for at in line.operands) and asking.flag in outcome.text:
            return  # It was taken for an operand.
        decorating = [it for it in others if _DECORATES.search(" ".join(it.option.flags))]
        if decorating:
            plain = run(given.replace(argv=line.without(*decorating)))
            if not succeeded(plain) or not _fault(plain.out):
                return
        # Another option may have taken over, and a global one need not bear on each command.
        is_unlisted = "json" not in asking.said.lower()
        is_conditional = _CONDITIONAL.search(asking.option.description)
        may_not_apply = others or asking.page is not line.page or is_unlisted or is_conditional
        if may_not_apply and not _makes_a_difference(asking, given, outcome, line, run):
            return
        kind, detail = fault
        asked = " ".join((asking.name, *asking.values))
        broken = f"{asked} printed what is not JSON: {detail}"
        yield self.failure(given, line.place(f"{asked}: {kind}"), broken, asking.promise)


def _asking(line: ManualLine) -> Use | None:
    asking = (it for it in line.uses if it.values in json_values(it.option))
    return next((it for it in asking if not it.flag.startswith("--no-")), None)


def _by_default(line: ManualLine, outcome: Outcome) -> str | None:
    return json_by_default(line.page.about) if outcome.out[0] in "[{" else None


def _went_to_a_file(outcome: Outcome) -> bool:
    written = (it.after or b"" for path, it in outcome.changes.items() if path[0] != ".")
    return any(it.lstrip()[:1] in (b"{", b"[") for it in written) and "{" not in outcome.out


def _makes_a_difference(
    use: Use, given: Input, outcome: Outcome, line: ManualLine, run: RunInput
) -> bool:
    """Whether there is something of JSON in the output, which the option has put there."""
    if not re.search(r"[\[{]", outcome.out):
        return False
    return run(given.replace(argv=line.without(use))).out != outcome.out


def _fault(output: str) -> tuple[str, str] | None:
    """The kind of fault, and where it is."""
    text = _COLOUR.sub("", output)
    at, documents, one_a_line = _skip_space(text, 0), 0, True
    while at < len(text):
        try:
            end = _DECODER.raw_decode(text, at)[1]
        except _NoNumber as error:
            return "no number", f"JSON has no {error}"
        except JSONDecodeError as error:
            if text[at] in '{["' and not re.match(r"\[[A-Za-z*+!]+[] ]", text[at:]):
                return "malformed", f"{error.msg.removesuffix(' at')}, in {_line(text, error.pos)}"
            return "other text", f"it has the line {_line(text, at)}"
        except RecursionError:
            return None
        following = _skip_space(text, end)
        one_a_line &= "\n" not in text[at:end]
        one_a_line &= following == len(text) or "\n" in text[end:following]
        at, documents = following, documents + 1
    if documents > 1 and not one_a_line:
        return "several documents", f"it has {documents} documents, and not one to a line"
    return None


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _line(text: str, at: int) -> str:
    start = max(text.rfind("\n", 0, at) + 1, at - _SHOWN // 2)
    return repr(text[start : start + _SHOWN].partition("\n")[0])
