"""What a run reached, on the page: a grammar's actions and options, and a program's lines."""

from collections.abc import Iterator

from argvfuzz.inputs.quoting import counted
from argvfuzz.report.goals import Area, GoalGroup
from argvfuzz.report.lines import LineCoverage, SourceFile
from argvfuzz.report.markup import Html, gauge, tag

_MOST_OPEN_SUBJECTS = 60
_MOST_SHOWN_LINES = 30_000
_LEGEND = {"all": "reached in every form", "some": "in some forms", "none": "never"}


def grammar_map(areas: list[Area], title: str) -> Html:
    """A tile for each action, with a square for each option. A tile opens to name them."""
    small = sum(len(area.subjects) for area in areas) <= _MOST_OPEN_SUBJECTS
    keys = (tag("span", tag(f"i.{state}"), meaning) for state, meaning in _LEGEND.items())
    legend = tag("p.legend", "A square is an option, an operand or a spelling:", keys)
    tiles = tag("div.map", (_tile(area, small) for area in areas))
    return tag("div", tag("h3", title), legend, tiles)


def _tile(area: Area, opened: bool) -> Html:
    squares = (tag(f"i.{_state(it)}", title=it.label) for it in area.subjects)
    count = tag("span.muted", f"{area.reached:,}/{area.goals:,}")
    summary = tag("summary", tag("b", area.name), count, tag("span.squares", squares))
    whole = [tag("code.all", it.label) for it in area.subjects if not it.missed]
    never = [tag("code.none", it.label) for it in area.subjects if not it.reached]
    partly = [
        tag("li", tag("code.some", it.label), " never: ", "; ".join(it.missed))
        for it in area.subjects
        if it.missed and it.reached
    ]
    names = tag("p.chips", whole, never), tag("ul", partly) if partly else None
    return tag("details", summary, names, open=opened)


def _state(subject: GoalGroup) -> str:
    return "all" if not subject.missed else "some" if subject.reached else "none"


def line_map(lines: LineCoverage) -> Html:
    story = (
        f"{lines.reached:,} of {counted(lines.statements, 'statement')} ran, in a replay of"
        f" {lines.replayed:,} of the working corpus's {counted(lines.inputs, 'input')}."
    )
    beyond, left = lines.reached - lines.at_import, lines.statements - lines.at_import
    if lines.at_import:
        story += f" The import alone runs {lines.at_import:,};"
        story += f" inputs ran {beyond:,} of the other {left:,}."
    if lines.fatal:
        story += f" {counted(lines.fatal, 'input')} hung or ended the process."
    if lines.replayed + lines.fatal < lines.inputs:
        story += " The time for the replay ran out."
    files = tag("div.files", _files(lines.files))
    return tag("div", tag("h3", "Line coverage"), tag("p.legend", story), files)


def _files(files: list[SourceFile]) -> Iterator[Html]:
    """The source is shown for the files of which the most ran, until the page is long enough."""
    room = _MOST_SHOWN_LINES
    for file in sorted(files, key=lambda file: -file.reached):
        count = tag("span.muted", f"{file.reached:,}/{len(file.statements):,}")
        row = tag("code", file.name), count, gauge(file.reached, len(file.statements))
        if file.reached and len(file.text) <= room:
            room -= len(file.text)
            yield tag("details", tag("summary.file", row), _source(file))
        else:
            yield tag("div.file", row)


def _source(file: SourceFile) -> Html:
    def line(number: int, text: str) -> Html:
        state = ".none" if number in file.missed else ".all" if number in file.statements else ""
        return tag(f"li{state}", text.expandtabs())

    return tag("ol.source", (line(*numbered) for numbered in enumerate(file.text, 1)))
