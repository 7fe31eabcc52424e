import atexit
import gc
import sys

from argvfuzz.cli.overview import OVERVIEW

_YOUNG_OBJECTS = 50_000


def main() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(OVERVIEW)
        return
    # Collections would take a tenth of a short command's time, as it imports and as it exits.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    from argvfuzz.cli import main as verbs

    verbs.main()


if __name__ == "__main__":
    main()
