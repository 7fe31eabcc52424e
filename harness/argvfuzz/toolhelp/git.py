"""git's descriptions: `-h` shows values, and its completion helper adds hidden flags."""

import re
from dataclasses import replace

from argvfuzz.syntax import helptext
from argvfuzz.syntax.helptext import options as layout
from argvfuzz.syntax.helptext.options import Listed
from argvfuzz.toolhelp.description import Description, Extent, Help, from_text
from argvfuzz.toolhelp.tool import Tool
from toolgrammar.schema import SWITCHES, Mode

# These hand the flags that they don't know to the revision parser, which lists none of its own.
_TAKE_REVISION_FLAGS = (
    "annotate", "blame", "cherry-pick", "diff", "diff-files", "diff-index", "diff-tree", "difftool",
    "fast-export", "format-patch", "log", "range-diff", "reflog", "reflog show", "rev-list",
    "revert", "shortlog", "show", "stash list", "stash show", "whatchanged",
)  # fmt: skip
_VALUE_NOT_NEEDED = SWITCHES | {Mode.OPTIONAL, Mode.OPTIONAL_NEXT}


class GitHelp(Help):
    def __init__(self, tool: Tool) -> None:
        super().__init__(tool)
        # Most commands describe themselves only inside a repository. This is the least one.
        for folder in ("objects", "refs"):
            (tool.scratch / ".git" / folder).mkdir(parents=True)
        (tool.scratch / ".git" / "HEAD").write_text("ref: refs/heads/main\n")

    def describe(self, command: tuple[str, ...]) -> Description:
        text = self._page(*command, "-h")
        if not command:
            return replace(from_text(text), extent=Extent.PUBLIC)
        rows = layout.rows(text)
        completions = self._completions(command) if rows else {}
        answered = all(flag in completions for row in rows for flag in row.flags if flag[1] == "-")
        takes_more = " ".join(command) in _TAKE_REVISION_FLAGS
        if not completions or (takes_more and not answered):
            return Description((), Extent.UNKNOWN)  # It parses by hand, or has no options.
        if not answered:
            return from_text(text)  # It has two parsers, and the helper knows only the first.
        if "common diff options" in text:
            rows = []  # A summary that does not show which values are optional.
        tabled = {flag for row in rows for flag in row.flags}
        hidden = [flag for flag in completions if flag not in tabled]
        options = [
            *(_with_completion(row, completions) for row in rows),
            *(_from_completion(flag, completions[flag]) for flag in hidden),
            *_aliases(text),
        ]
        extent = Extent.FEW if takes_more else Extent.ALL
        return Description(tuple(options), extent, frozenset({"-h"}), frozenset(hidden))

    def read(self, command: tuple[str, ...]) -> helptext.HelpText:
        if command:
            return helptext.read(self._page(*command, "-h"))
        names = self._page("--list-cmds=list-mainporcelain").split()
        return replace(super().read(command), commands=tuple(map(helptext.ListedCommand, names)))

    def _completions(self, command: tuple[str, ...]) -> dict[str, bool]:
        """Each long flag, and whether it needs a value."""
        words = self._page(*command, "--git-completion-helper-all").split()
        if words and words[0].endswith(":"):  # A usage or an error.
            return {}
        return {word.rstrip("="): word.endswith("=") for word in words if re.match("--.", word)}


def _with_completion(row: Listed, completions: dict[str, bool]) -> Listed:
    """`--contains <commit>` may go without its value at the end, which only the helper shows."""
    if row.modes == layout.REQUIRED and any(completions.get(flag) is False for flag in row.flags):
        return replace(row, modes=row.modes | {Mode.OPTIONAL_NEXT})
    return row


def _from_completion(flag: str, needs_value: bool) -> Listed:
    if needs_value:
        return Listed((flag,), layout.REQUIRED, f"{flag}=")
    return Listed((flag,), _VALUE_NOT_NEEDED, flag)


def _aliases(text: str) -> list[Listed]:
    """Flags that git takes for one when it judges an abbreviation."""
    return [
        Listed((f"{dashes}{alias}", f"{dashes}{name}"), frozenset(), f"--{alias}")
        for alias, name in re.findall(r"--([\w-]+)\S*\s+alias of --([\w-]+)", text)
        for dashes in ("--", "--no-")
    ]
