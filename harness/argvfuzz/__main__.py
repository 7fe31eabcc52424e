import atexit
import gc
import sys

from argvfuzz.cli.overview import OVERVIEW


def main() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(OVERVIEW)
        return
    atexit.register(gc.freeze)  # The last collection would walk every module.
    from argvfuzz.cli import main as verbs

    verbs.main()


if __name__ == "__main__":
    main()
