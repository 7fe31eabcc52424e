"""The far side of a Checker: opens the target, then answers each input with a line of JSON."""

import faulthandler
import json
import sys

from argvfuzz import compiled
from argvfuzz.errors import UserError
from argvfuzz.execute.processes import SAMPLE_SIGNAL, out_of_reach


def serve(spec_json: str, scratch: str, *descriptors: str) -> None:
    compiled.activate()
    from argvfuzz.inputs.codec import decode_input
    from argvfuzz.observe.instruments import Instruments
    from argvfuzz.targets.opening import open_target
    from argvfuzz.targets.spec import Spec

    requests, replies, stacks = (out_of_reach(int(number)) for number in descriptors)
    faulthandler.enable(stacks, all_threads=False)
    faulthandler.register(SAMPLE_SIGNAL, stacks, all_threads=False)
    with open(requests) as lines, open(replies, "w", buffering=1) as out:
        try:
            target = open_target(Spec.from_json(json.loads(spec_json), "/"), Instruments(), scratch)
            print("[]", file=out)
            for line in lines:
                failures = target.failures(decode_input(bytes.fromhex(line)))
                reply = json.dumps([failure.as_json() for failure in failures], default=repr)
                print(reply, file=out)
        except UserError as error:
            print(json.dumps(str(error)), file=out)


if __name__ == "__main__":
    serve(*sys.argv[1:])
