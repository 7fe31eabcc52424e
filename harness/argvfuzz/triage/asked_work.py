"""Tells work that an input plainly asks for, as `--repeat 999999` does, from a runaway."""

import re

from argvfuzz.observe.failure import DISK, MEMORY, PROCESSES, TIMEOUT
from argvfuzz.store.findings import Finding

# 10,000 or more. A negative number asks for nothing: the program has let it wrap.
_LARGE = re.compile(
    r"(?i)(?<![\d.])(?<!(?<![a-z])-)(?:[1-9]\d{4,}|0x0*[1-9a-f][\da-f]{3,}|[1-9][\d.]*e\+?0*(?:[4-9]|[1-9]\d)"
    r"|[1-9]\d*[mgt]i?b?\b)"
)
_LONGEST_READ = 256  # Bytes. In a longer document, a large number may be there by chance.


def asks_for_its_cost(finding: Finding) -> bool:
    """Whether it has passed a limit, and still has a large number after being shrunk."""
    record, given = finding.record, finding.input
    if record.failure.check not in (TIMEOUT, MEMORY, DISK, PROCESSES):
        return False
    contents = [it for it in (*given.files.values(), given.stdin or b"") if len(it) < _LONGEST_READ]
    texts = [*given.argv, *given.env.values(), *(it.decode("latin-1") for it in contents)]
    return any(map(_LARGE.search, texts))
