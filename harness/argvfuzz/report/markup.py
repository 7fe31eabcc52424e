"""HTML in which a string is text unless it says otherwise."""

import html
from collections.abc import Iterable

from argvfuzz.inputs.quoting import printable


class Html(str):
    """Markup that is safe as it stands."""


Content = str | None | Iterable["Content"]


def join(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return Html(html.escape(printable(content), quote=False))
    return Html("".join(map(join, content or ())))


def tag(selector: str, *content: Content, **attributes: object) -> Html:
    """An element, named as in CSS: `p.remark`. An attribute that is False is left out."""
    name, _, classes = selector.partition(".")
    given = {"class": classes.replace(".", " ") or False, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else html.escape(printable(str(value)))}"'
        for key, value in given.items()
        if value is not False
    )
    return Html(f"<{name}{written}>{join(content)}</{name}>")


def percent(part: int, whole: int) -> str:
    """Rounded so that 100% means all, and 0% means none."""
    return f"{max(100 * part // whole, min(part, 1)) if whole else 0}%"


def gauge(part: int, whole: int) -> Html:
    bar = tag("progress", value=part, max=whole or 1)
    return tag("span.gauge", bar, tag("b", percent(part, whole)), title=f"{part:,} of {whole:,}")


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{round(seconds / size, 1):g} {unit}"
    return f"{round(seconds, 1 if seconds >= 1 else 2):g} s"
