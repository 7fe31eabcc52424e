"""The promises that the description of an option can make."""

import functools
import re

from argvfuzz.syntax.helptext.options import Listed

_PRETENDING_FLAG = re.compile(
    r"-+(dry(-?run)?|no-?act|no-?op|pretend|simulate|just-print|what-?if)"
)
_CHANGING = r"(writ|modif|chang|touch|alter|overwrit|rewrit|edit|appl|sav|updat|mak|perform)\w*"
_REMOVING = r"(delet|remov|renam|mov|do|fix|format|reformat)\w*"
_FILES = r"((the|any|input|source|original) )*(files?(\(s\))?|changes?|(to )?disk|them|back)"
_CLAUSE_END = r"( back| in[- ]place| (on|to) disk)?( ?[,.;:()-]| (and|but|just|only|instead)\b|$)"
# It says outright that nothing is changed.
_PRETENDS = re.compile(
    r"""^\W*((do|perform|make|run|enable)\ (an?\ |in\ )?)?(dry[-\ ]?run|trial\ run|pretend|simulat)
    | ^no\ act""",
    re.VERBOSE,
)
_LEAVES_ALONE = re.compile(
    rf"\b(do not|don'?t|does not|doesn'?t|without|never|instead of|rather than)( actually| really)?"
    rf"( \w+ or)? ({_CHANGING}( (to )?{_FILES})?{_CLAUSE_END}"
    rf"|({_CHANGING}|{_REMOVING}) (anything|any files?{_CLAUSE_END}))"
    rf"|\b(change|write|modify|touch|do|delete|remove) nothing{_CLAUSE_END}"
    rf"|\b(make|with|write|apply) no changes|\bno (files?|changes) (is|are|will be) {_CHANGING}"
    rf"|\bnothing (is|will be) {_CHANGING}"
    rf"|\b(leave|keep)\w* {_FILES} (unchanged|untouched|unmodified|alone|as (it is|they are))"
)
_ONLY_SHOWS = re.compile(
    r"\b(show|print|list|report|display|output|tell|say|preview|exit|return|check)\w*\b[^.]*\bwould\b"
    r"|\b(only|just) (check|verify|validate|test)s?( (if|whether|that|for)\b| ?[,.;:]|$)"
    r"|^(check|verify|validate|test|report) only( ?[,.;:]|$)"
    r"|\b(only|just) (show|print|list|report|display|output)s? (what|((a|the) )?(diff|changes))"
    r"|^preview (the )?changes"
)
_CHECKING_FLAG = re.compile(r"-+((check|diff|verify|validate)-only|check)")
_CHECKS = re.compile(r"^(only |just )?(check|verif|exit|return|fail|report)|^$")
_NOT_ONLY = re.compile(
    r"\b(also|as well|in addition|before|after|while|when"
    r"|unless|otherwise|normally|default:? true)\b"
)

# The help leaves it open whether such an option only shows. Then the program's habit decides.
_SHOWING_FLAG = re.compile(
    r"-+(diff|check|verify|validate|lint|test|list|stdout|to-stdout|print|show|preview|draft"
    r"|report|(show|print|list)-(diff|changes|different|files)|no-(write|save))(-only)?"
)
_WRITING_FLAG = re.compile(r"-+(in-?place|(over|re)?write|apply|(auto-?)?fix|execute|commit)(-.*)?")
_WRITES = re.compile(
    r"\bin[- ]?place\b|^(also )?((over|re)?write|apply|fix|modify|edit|update|save|make changes)\b"
)

_JSON = r"(?:nd)?json(?:l|[-_]?lines)?"
_JSON_FLAG = re.compile(rf"-+((as|to|out|output|print|format)-)?{_JSON}(-(out|output|format))?")
_JSON_VALUE = re.compile(rf"(?i)\b{_JSON}\b(?![-.]\w)")
_PRINTS_JSON = re.compile(
    rf"(?i)^(print|output|emit|show|display|produce|report|write)s?\b[\w ,'-]{{0,40}}\b{_JSON}\b"
)
_FORMAT = re.compile(r"(?i)format|fmt|output|report|style|render|print|^-+(to|as|[fot])\b")
# Its help need not list the formats. To take the word json for one is the promise.
_FORMAT_FLAG = re.compile(r"--(out(put)?|report)?[-_]?(format(ter)?|fmt)|--reporter|--output-type")
_TEMPLATE = re.compile(r"(?i)template|string|pattern|%|\{")
_ELSEWHERE = re.compile(
    r"(?i)\b(input|read|pars|load|from|import|log|stderr|standard error|config|treat|interpret"
    r"|expect|accept|errors? (message|format)|(to|into) (an? |the )?([\w-]+ )?file)"
)
_MAKES_JSON = re.compile(
    rf"(?i)\b(convert|output|print|dump|export|serializ|emit)\w*\b[^.\n]{{0,60}}"
    rf"\b(to|into|as|in) {_JSON}\b(?! or|,|/)[^.\n]*"
)
_FORMATS = re.compile(r"(?i)\b(re)?formatter\b|beautif|\bprettif|(^|\. +)(re)?format(s|ting)? \w")
_OF_OUTPUT = re.compile(r"(?i)^\W*(the )?(output|print|emit|report)|\boutput format")


@functools.cache
def promises_no_change(option: Listed) -> bool:
    said = option.description.lower()
    if option.value or said.startswith("append"):  # "Append instead of overwriting."
        return False
    if pretends(option) or _LEAVES_ALONE.search(said):
        return True
    checks = any(map(_CHECKING_FLAG.fullmatch, option.flags)) and _CHECKS.search(said)
    return bool(checks or _ONLY_SHOWS.search(said)) and not _NOT_ONLY.search(said)


@functools.cache
def may_only_show(option: Listed) -> bool:
    named = any(map(_SHOWING_FLAG.fullmatch, option.flags))
    return named and not option.value and not _NOT_ONLY.search(option.description.lower())


@functools.cache
def asks_to_write(option: Listed) -> bool:
    named = any(map(_WRITING_FLAG.fullmatch, option.flags))
    return named or bool(not option.value and _WRITES.search(option.description.lower()))


def pretends(option: Listed) -> bool:
    named = any(map(_PRETENDING_FLAG.fullmatch, option.flags))
    return named or bool(_PRETENDS.search(option.description.lower()))


@functools.cache
def json_values(option: Listed) -> list[tuple[str, ...]]:
    """The values with which the option asks for JSON on stdout. A switch has the empty one."""
    said = f"{option.shown} {option.description}"
    if _ELSEWHERE.search(said) and not _OF_OUTPUT.search(option.description):
        return []
    if re.search(r"(?i)log|stderr|\bin(put)?\b", " ".join(option.flags)):
        return []
    if not option.value:
        named = any(map(_JSON_FLAG.fullmatch, option.flags))
        return [()] if named or _PRINTS_JSON.search(option.description) else []
    is_path = re.search(r"(?i)file|path|dir", option.value) and not option.choices
    if is_path or not (_FORMAT.search(said) or any(map(_FORMAT.search, option.flags))):
        return []
    values = _JSON_VALUE.findall(" ".join(option.choices) or said)
    if not values and not option.choices and any(map(_FORMAT_FLAG.fullmatch, option.flags)):
        values = [] if _TEMPLATE.search(said) else ["json"]
    return [(it,) for it in dict.fromkeys(values if option.choices else map(str.lower, values))]


def json_by_default(about: str) -> str | None:
    """The words, in what a command's help says of it, by which its output is JSON."""
    found = _MAKES_JSON.search(about)
    return found[0] if found else None


def is_formatter(about: str) -> bool:
    return any(_FORMATS.search(line.strip()) for line in about.splitlines())
