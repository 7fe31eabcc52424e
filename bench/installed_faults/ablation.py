"""Grammars with one effect taken away from one option."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

# These are matched against "program action option effect".
_OUT_OF_REACH = {
    "it runs a program that only a setting names": r"git \w+ (ext_diff|textconv|filters) ",
    "another word gives the effect too": r"git (\w+ (ours|theirs)|restore patch|rm force) ",
    "a bare repository has no working files": r"git +bare_repository ",
    "git prunes by refspecs, and never by a refmap": r"git \w+ refmap discard_changes",
    "git takes the option and ignores it": r"git revert strategy ",
    "it needs a server": r"curl \w+ (engine|ntlm_wb|\w*cert|\w*key|proto_redir) |tar \w+ rmt_",
}


def can_take_place(*fault: str) -> bool:
    return not any(re.match(pattern, " ".join(fault)) for pattern in _OUT_OF_REACH.values())


class Ablation(NamedTuple):
    program: str
    action: str  # Empty for a global option.
    option: str
    flags: tuple[str, ...]
    effect: str
    text: str  # The grammar without it.

    def __str__(self) -> str:
        return " ".join(filter(None, (self.program, self.action, self.option, self.effect)))


class _Dumper(yaml.SafeDumper):
    """All scalars were read as text. Numbers and booleans go back as they came."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        tag = "bool" if data in ("true", "false") else "int" if re.fullmatch(r"\d", data) else "str"
        return self.represent_scalar(f"tag:yaml.org,2002:{tag}", data)


_Dumper.add_representer(str, _Dumper.represent_str)


def ablations(file: Path) -> Iterator[tuple[str, str, str]]:
    """The action, option and effect of each."""
    for action, options in _tables(_load(file)).items():
        for name, option in options.items():
            entries = [option, *option.get("when", ())]
            for effect in dict.fromkeys(it for entry in entries for it in entry.get("adds", ())):
                yield action, name, effect


def ablated(file: Path, action: str, name: str, effect: str) -> Ablation:
    (fault,) = ablated_together(file, [(action, name, effect)])
    return fault


def ablated_together(file: Path, places: list[tuple[str, str, str]]) -> list[Ablation]:
    """All share one text, which lacks every one of the effects."""
    grammar = _load(file)
    flags = [_take_away(_tables(grammar)[action][name], effect) for action, name, effect in places]
    text = yaml.dump(grammar, Dumper=_Dumper)
    return [
        Ablation(grammar["program"], action, name, its_flags, effect, text)
        for (action, name, effect), its_flags in zip(places, flags, strict=True)
    ]


def _take_away(option: dict[str, Any], effect: str) -> tuple[str, ...]:
    """Returns the option's flags."""
    for entry in option, *option.get("when", ()):
        if effect in entry.get("adds", ()):
            entry["adds"].remove(effect)
            if not entry["adds"]:
                del entry["adds"]
    ruling = {"adds", "removes", "unmodeled"}
    option["when"] = [entry for entry in option.get("when", ()) if ruling & entry.keys()]
    idle = ["when"] * (not option["when"]) + ["like", "not_like"] * (not ruling & option.keys())
    for key in idle:
        option.pop(key, None)
    if not option.keys() & {"when", "like", "not_like"}:
        option.pop("case", None)
    return tuple(option["flag"]) if isinstance(option["flag"], list) else (option["flag"],)


def _tables(grammar: Any) -> dict[str, Any]:
    tables = {"": grammar.get("global", {}), **grammar["shell"]}
    return {action: table.get("options", {}) for action, table in tables.items()}


_loaded: dict[Path, Any] = {}


def _load(file: Path) -> Any:
    if file not in _loaded:
        _loaded[file] = _merged(yaml.load(file.read_text(), yaml.BaseLoader))
    return copy.deepcopy(_loaded[file])


def _merged(node: Any) -> Any:
    """A copy that shares nothing, with its merge keys resolved."""
    if isinstance(node, list):
        return [_merged(it) for it in node]
    if not isinstance(node, dict):
        return node
    own = {key: _merged(value) for key, value in node.items()}
    merged = own.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        own = other | own
    return own
