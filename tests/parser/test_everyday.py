"""Lines in the manner of coding agents, written by a model. `⏎` stands for a newline."""

from pathlib import Path

import toolgrammar
from toolgrammar.library import bundled_names

LINES = (Path(__file__).parent / "everyday_lines.txt").read_text().splitlines()
PROGRAMS = "cat cd diff echo head jq ls make mkdir nohup npm printf sort tail tee test tr uniq wc"


def test_nine_in_ten_are_read(tmp_path):
    """A program without a bundled grammar gets one that takes any words."""
    grammars = []
    for name in sorted(set(PROGRAMS.split()) - set(bundled_names())):
        action = f"{{usage: '{name} [<words>...]', any_operand: true, verbatim: true}}"
        file = tmp_path / f"{name}.grammar.yaml"
        file.write_text(
            f"{{format: 3, version: 1, name: {name}, program: {name}, shell: {{run: {action}}}}}"
        )
        grammars.append(toolgrammar.load(file))
    readings = {line: toolgrammar.read(line.replace("⏎", "\n"), grammars) for line in LINES}
    unread = {line: it for line, it in readings.items() if isinstance(it, toolgrammar.Unmodeled)}
    assert len(unread) <= len(LINES) / 10, unread
