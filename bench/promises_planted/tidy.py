"""unstable: each run puts one more space after a comment's mark."""

import argparse
import re


def main(fault=True):
    parser = argparse.ArgumentParser(description="Look after the text files of a project.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, said in {"format": "mend the white space", "bump": "raise each number"}.items():
        command = commands.add_parser(name, help=said)
        command.add_argument("--sign", action="store_true", help="append a line to say who did it")
        command.add_argument("file")
    options = parser.parse_args()
    try:
        with open(options.file, "rb") as file:
            data = file.read()
        if options.command == "bump":
            data = re.sub(rb"\d{1,9}", lambda it: b"%d" % (int(it[0]) + 1), data)
        else:
            data = re.sub(rb"(?m)^( +#)" + (b"" if fault else b" *"), rb"\1 ", data)
            data = b"".join(line.rstrip() + b"\n" for line in data.rstrip().splitlines())
        with open(options.file, "wb") as file:
            file.write(data + b"by tidy\n" * options.sign)
    except OSError as error:
        parser.exit(2, f"error: {error}\n")


def sound():
    main(fault=False)
