"""Reports a run in a terminal, with its figures kept up to date below the findings."""

import collections
import datetime

from rich.console import Console, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from argvfuzz.campaign.events import Progress
from argvfuzz.cli.plain import PlainReporter
from argvfuzz.inputs.quoting import printable

_RATE_WINDOW = 12  # Progress events.


class LiveReporter(PlainReporter):
    def __init__(self, as_json: bool) -> None:
        super().__init__(as_json)
        self._console = Console(stderr=True)
        self._live: Live | None = None
        self._recent: collections.deque[tuple[float, int]] = collections.deque(maxlen=_RATE_WINDOW)

    def say(self, text: str, result: bool = True) -> None:
        # Lines go out unwrapped, so that they can be pasted. The next progress redraws the view.
        self.close()
        super().say(text, result)

    def progress(self, event: Progress) -> None:
        if self._live is None:
            # A view that is started again would erase as many lines as it last had.
            self._live = Live(console=self._console, auto_refresh=False, transient=True)
            self._live.start()
        self._live.update(self._view(event), refresh=True)

    def close(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None

    def _view(self, event: Progress) -> RenderableType:
        current, everyone = event.current, event.standings
        seconds, runs = sum(s.seconds for s in everyone), sum(s.runs for s in everyone)
        self._recent.append((seconds, runs))
        then, runs_then = self._recent[0]
        rate = (runs - runs_then) / (seconds - then) if seconds > then else 0
        found = sum(len(standing.findings) for standing in everyone)
        rows = {"target": Text(printable(current.label), "bold")}
        if event.seconds_left is not None:
            rows["time left"] = Text(_clock(event.seconds_left))
        rows["inputs"] = Text(f"{runs:,} ({rate:,.0f}/s)" if current.runs else "starting")
        rows["code" if current.spec.kind.has_edges else "seen"] = Text(current.reach)
        if current.goals:
            share = 100 * current.goals_reached // current.goals
            rows["grammar"] = Text(f"{share}% ({current.goals_reached:,}/{current.goals:,})")
        rows["last new"] = Text(f"{_clock(current.quiet_seconds)} ago")
        rows["findings"] = Text(str(found), "bold red" if found else "green")
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", no_wrap=True)
        table.add_column(no_wrap=True)
        for label, value in rows.items():
            table.add_row(label, value)
        return table


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))
