"""spelling: `--lines=N` counts from 0, and only the last file decides the status."""

import sys

HELP = """usage: clip [options] FILE...

  -n, --lines N    print so many lines
  -w, --width N    print so many characters of each
  -u, --upper      print capitals
  -e, --echo       print the command line first
  -h, --help       print this
"""
LONG = {"-n": "--lines", "-w": "--width", "-u": "--upper", "-e": "--echo", "-h": "--help"}


def main(fault=True):
    words, files, options = sys.argv[1:], [], {"--lines": 2, "--width": 20}
    while words:
        flag, equals, value = (word := words.pop(0)).partition("=")
        flag = LONG.get(word, flag)
        if flag in ("--lines", "--width"):
            value = value if equals or not words else words.pop(0)
            if not (value.isascii() and value.isdigit() and len(value) < 9):
                sys.exit(f"error: {flag} needs a number")
            options[flag] = int(value) + bool(fault and equals and flag == "--lines")
        elif flag in LONG.values():
            options[flag] = True
        elif not word.startswith("-"):  # It has no clusters, and passes over unknown flags.
            files.append(word)
    if "--help" in options:
        return print(HELP)
    if "--echo" in options:
        print(ascii(" ".join(sys.argv[1:])))
    statuses = [show(name, options) for name in files] or [2]
    sys.exit(statuses[-1] if fault else max(statuses))


def show(name, options):
    try:
        with open(name, errors="replace") as file:
            lines = file.read().splitlines()[: options["--lines"]]
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    for line in lines:
        print((line.upper() if "--upper" in options else line)[: options["--width"]])
    return 0


def sound():
    main(fault=False)
