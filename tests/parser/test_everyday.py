"""Lines in the manner of coding agents, written by a model. `⏎` stands for a newline."""

from pathlib import Path

import toolgrammar

LINES = (Path(__file__).parent / "everyday_lines.txt").read_text().splitlines()


def test_nine_in_ten_are_read():
    readings = {line: toolgrammar.read(line.replace("⏎", "\n")) for line in LINES}
    unread = {line: it for line, it in readings.items() if isinstance(it, toolgrammar.Unmodeled)}
    assert len(unread) <= len(LINES) / 10, unread
