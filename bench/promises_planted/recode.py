"""data-loss: the file is opened for writing before its text is known to fit the encoding."""

import argparse
import os


def main(fault=True):
    parser = argparse.ArgumentParser(description="Save text files in another encoding.")
    parser.add_argument("--to", choices=["utf-8", "ascii"], default="utf-8")
    parser.add_argument("--discard", action="store_true", help="remove the files instead")
    parser.add_argument("--list", metavar="FILE", help="write the names to this file")
    parser.add_argument("files", nargs="+")
    options = parser.parse_args()
    try:
        with open(options.list or os.devnull, "w") as names:
            for name in options.files:
                with open(name, encoding="utf-8", newline="") as file:
                    text = file.read()
                if options.discard:
                    os.remove(name)
                    continue
                if not fault:
                    text.encode(options.to)
                with open(name, "wb") as file:
                    file.write(text.encode(options.to))
                print(name, file=names)
    except (OSError, ValueError) as error:
        parser.exit(1, f"error: {error}\n")


def sound():
    main(fault=False)
