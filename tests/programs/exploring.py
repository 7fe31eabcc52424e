"""A fuzzing loop without libFuzzer or the mutator, so that only what the target learns counts."""

import json
import sys

from argvfuzz.engine.feedback import FuzzingInstruments
from argvfuzz.engine.shared_stats import REFUSED, private_row
from argvfuzz.inputs.input import Input
from argvfuzz.targets.opening import open_target
from argvfuzz.targets.spec import Spec


class WithoutLibFuzzer(FuzzingInstruments):
    def mutate(self, data, max_size):
        return data


def explore(spec, scratch, runs, wanted, lines):
    lines = json.loads(lines)
    row = private_row()
    target = open_target(Spec.from_json(json.loads(spec), "/"), WithoutLibFuzzer(row), scratch)
    failures = {}
    for salt in range(int(runs)):
        given = Input(lines[salt]) if salt < len(lines) else target.suggestion()
        if given is not None and (failure := target.sample(given, salt)):
            failures.setdefault(failure.identity, failure.as_json())
        if len(failures) >= int(wanted):
            break
    options = {
        " ".join(word for level in command.levels for word in level.spellings[0]): {
            option.flags[0]: [option.takes.value, *option.values.usual]
            for option in command.levels[-1].options
        }
        for command in target.vocabulary().commands
    }
    return {"failures": list(failures.values()), "options": options, "refused": row[REFUSED]}


if __name__ == "__main__":
    print(json.dumps(explore(*sys.argv[1:])))
