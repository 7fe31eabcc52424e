"""dry-run-writes: the backups go even in a dry run."""

import argparse
import os


def main(fault=True):
    parser = argparse.ArgumentParser(description="Strip blank lines from text files.")
    parser.add_argument("-n", "--dry-run", action="store_true", help="say what would be done")
    parser.add_argument("--diff", action="store_true", help="show each change while making it")
    parser.add_argument("--check", action="store_true", help="only check, and report untidy files")
    parser.add_argument("--fix", action="store_true", help="with --check, mend them")
    parser.add_argument("--drop-empty", action="store_true", help="remove files that are empty")
    parser.add_argument("--log", metavar="FILE", help="write the names to this file")
    parser.add_argument("files", nargs="+")
    options = parser.parse_args()
    writes = not options.dry_run and (options.fix or not options.check)
    try:
        for name in options.files:
            with open(name, "rb") as file:
                kept = [line for line in file if line.strip()]
            if options.diff:
                print(name, len(kept))
            if options.drop_empty and not kept and (writes or (fault and options.dry_run)):
                os.remove(name)
            elif writes:
                with open(name, "wb") as file:
                    file.writelines(kept)
        if options.log:
            with open(options.log, "w", errors="replace") as log:
                print(*options.files, file=log)
    except OSError as error:
        parser.exit(2, f"error: {error}\n")


def sound():
    main(fault=False)
