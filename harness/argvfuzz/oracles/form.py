"""Whether a finding's input is well formed, and shrinking that keeps it so."""

import re
from collections.abc import Callable, Iterator

from argvfuzz.execute.samples import FILES
from argvfuzz.inputs.input import STDIN, Input, is_utf_8
from argvfuzz.inputs.shrinking import shrink_input
from argvfuzz.mutation.contents.samples import suffix_of
from argvfuzz.mutation.contents.validity import format_of, is_valid_as, is_valid_part
from argvfuzz.observe.failure import Failure

# A parser's own error shows which format the program takes a file for, whatever its name.
_PARSERS = {
    ".txt": r"^UnicodeDecodeError",
    ".json": r"JSONDecodeError",
    ".toml": r"(?i)toml\w*(\.\w+)*Error|tomlkit\.",
    ".yaml": r"yaml\.(scanner|parser|reader|composer)\.",
    ".ini": r"configparser\.(MissingSectionHeader|Parsing|Duplicate\w+)Error",
    ".xml": r"XMLSyntaxError|ElementTree\.ParseError|ExpatError|SAXParseException",
    ".py": r"^(Syntax|Indentation|Tab|tokenize\.Token)Error",
    ".zip": r"BadZipFile",
    ".gz": r"BadGzipFile",
    ".db": r"sqlite3\.DatabaseError",
}
_NO_TEXT = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def is_well_formed(given: Input, failure: Failure) -> bool:
    return has_text_words(given) and not malformed_parts(given, failure)


def has_text_words(given: Input) -> bool:
    earlier = (word for argv in given.before for word in argv)
    words = [*given.argv, *earlier, *given.env.values(), given.script or ""]
    return not any(map(_NO_TEXT.search, words))


def malformed_parts(given: Input, failure: Failure) -> list[str]:
    """The names of its files, or `STDIN`, that are not valid in their formats."""
    parts = _contents(given)
    malformed = [it for it, data in parts.items() if not is_valid_part(it, data)]
    kind = failure.message.partition(":")[0] if failure.exception else ""
    expected = next((it for it, error in _PARSERS.items() if re.search(error, kind)), None)
    if malformed or expected is None:
        return malformed
    used = (*(failure.needs or ()), *given.argv)  # What C code reads is not among the needs.
    samples = {name: FILES[name] for name in used if name in FILES}
    if expected == ".txt":
        return [name for name, data in (samples | parts).items() if not is_utf_8(data)]
    named = {it: data for it, data in (samples | parts).items() if _names(failure.message, it)}
    # With a valid one among them, it may be the program that has broken it.
    own = named or parts or samples
    is_any_valid = any(suffix_of(it) == expected and is_valid_as(expected, own[it]) for it in own)
    return [] if is_any_valid else [it for it in own if not is_valid_as(expected, own[it])]


def shrink_in_form(given: Input, still_fails: Callable[[Input], bool]) -> Iterator[Input]:
    """Each part that is well formed stays so, in the format that it has."""
    formats, is_text = _valid_formats(given), has_text_words(given)

    def fails_in_form(candidate: Input) -> bool:
        parts = _contents(candidate)
        is_valid = all(is_valid_as(formats[it], parts[it]) for it in parts if it in formats)
        is_valid = is_valid and formats.keys() & parts.keys() <= _valid_formats(candidate).keys()
        return is_valid and (has_text_words(candidate) or not is_text) and still_fails(candidate)

    for simpler in shrink_input(given, fails_in_form):
        formats, is_text = _valid_formats(simpler) | formats, has_text_words(simpler)
        yield simpler


def _names(message: str, name: str) -> bool:
    return bool(re.search(rf"""["'/]{re.escape(name)}["']""", message))


def _valid_formats(given: Input) -> dict[str, str]:
    formats = ((name, format_of(name, data), data) for name, data in _contents(given).items())
    return {name: suffix for name, suffix, data in formats if is_valid_as(suffix, data)}


def _contents(given: Input) -> dict[str, bytes]:
    return {**given.files, **({} if given.stdin is None else {STDIN: given.stdin})}
