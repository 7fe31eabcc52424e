"""A program of our own in two versions."""

import subprocess

TOOL = """\
import argparse, os, random, sys, tempfile, time, uuid

__version__ = "1.0"
TOKEN = random.randrange(10**9)


def main():
    parser = argparse.ArgumentParser(prog="tool")
    parser.add_argument("-u", "--upper", action="store_true", help="shout")
    parser.add_argument("-n", "--number", action="store_true")
    parser.add_argument("--noisy", action="store_true")
    parser.add_argument("--old", action="store_true")
    parser.add_argument("--parts", type=int, default=1)
    parser.add_argument("-o", "--output")
    parser.add_argument("words", nargs="+")
    options = parser.parse_args()
    if options.noisy:
        print("tool", __version__, os.getpid(), time.time_ns(), uuid.uuid4().hex, TOKEN)
        print(tempfile.mkdtemp(), __file__, id(sys), random.choice("ab"))
    if options.words == ["set"]:
        print({"one", "two", "three", "four", "five"})
    if options.words == ["bad"]:
        sys.exit("that is bad")
    if options.words == ["mended"]:
        raise KeyError
    share = 10 // options.parts
    lines = [word.upper() if options.upper else word for word in options.words]
    if options.number:
        lines = [f"{at} {line}" for at, line in enumerate(lines, 1)]
    if options.output:
        with open("out", "w") as file:
            file.write("done")
    print(*lines, share, sep="\\n")


if __name__ == "__main__":
    main()
"""

_CHANGES = {
    '"1.0"': '"1.1"',
    "shout": "write in capitals",
    "--old": "--new",
    "that is bad": "this won't do",
    "raise KeyError": "pass",
    "enumerate(lines, 1)": "enumerate(lines)",
    'open("out", "w")': 'open(os.devnull, "w")',
    "10 // options.parts": "10 // (options.parts % 7)",
    '{"one", "two", "three", "four", "five"}': '["five", "four", "one", "three", "two"]',
}


def changed(text=TOOL):
    for old, new in _CHANGES.items():
        text = text.replace(old, new)
    return text


def git(folder, *words):
    line = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
    return subprocess.run(line, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "first")
    return git(folder, "rev-parse", "HEAD").strip()
