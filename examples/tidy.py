"""A program with a planted fault: --delete-empty pays no heed to --dry-run."""

import argparse
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(description="Strip trailing spaces from files.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    parser.add_argument("--delete-empty", action="store_true", help="delete empty files")
    args = parser.parse_args()
    for path in args.files:
        try:
            old = path.read_bytes()
            new = b"\n".join(line.rstrip() for line in old.split(b"\n"))
            if args.delete_empty and not old:
                path.unlink()
            elif new != old:
                print("tidying", path)
                if not args.dry_run:
                    path.write_bytes(new)
        except OSError as error:
            parser.error(str(error))


if __name__ == "__main__":
    main()
