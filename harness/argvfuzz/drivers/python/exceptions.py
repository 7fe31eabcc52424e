"""Which exceptions are a function's way of refusing bad input, and which show a bug."""

import re
from collections.abc import Mapping

from argvfuzz.drivers.verdict import Raised

VALUE_ERROR = "builtins:ValueError"
# To catch these would hide every bug, or the driver's own mistakes.
_NEVER = {f"builtins:{name}" for name in ("Exception", "TypeError", "MemoryError")}
_REFUSALS = {VALUE_ERROR, "builtins:SyntaxError", "builtins:EOFError", "builtins:OverflowError"}


def documented(text: str, known: Mapping[str, str]) -> list[str]:
    """The classes that a text names, each as `module:name`."""
    found = []
    for said in re.findall(r"[A-Za-z_][\w.]*\w", text):
        last = said.rpartition(".")[2]
        # `error` and `Error` are classes of some modules, and words of every docstring.
        if said.lower() not in ("error", "warning") and (said in known or last in known):
            found.append(known.get(said) or known[last])
    errors = [each for each in found if not each.endswith(("Warning", "StopIteration"))]
    return [each for each in dict.fromkeys(errors) if each not in _NEVER]


def refusal(raised: Raised, module: str) -> str | None:
    """The class to catch, if an undocumented exception was raised on purpose to refuse an input."""
    package = module.partition(".")[0].strip("_")
    classes = [each for each in raised.lineage if "<locals>" not in each]
    own = [each for each in classes if re.split(r"[.:]", each)[0].strip("_") == package]
    if own:
        return own[-1]
    if not raised.deliberate and "builtins:SyntaxError" not in classes:
        return None
    if classes[0].startswith("builtins:"):
        return classes[0] if _REFUSALS.intersection(classes) else None
    return classes[0]
