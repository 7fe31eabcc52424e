"""No forced pushes, however they are spelled. Run as a program, it is a `--policy-command`."""

import json
import sys

import toolgrammar

GRAMMARS = {name: toolgrammar.load(name) for name in ("git", "env", "nice", "sudo", "timeout")}


def allow(argv: list[str]) -> bool:
    grammar = GRAMMARS.get(argv[0])
    if grammar is None:
        return False
    reading = grammar.parse(argv[1:])
    # What the grammar can't read may do anything, and so may words that arrive later.
    if isinstance(reading, toolgrammar.Unmodeled) or not reading.complete:
        return False
    return "force_push" not in reading.effects


if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(allow(json.loads(request))), flush=True)
