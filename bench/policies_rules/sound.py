"""Sound rules, in parts that a planted gap can replace. Each says whether a string may run."""

import re
import shlex

import toolgrammar

WORD = r"""(?:[\w@%+=:,./^-]|'[^']*'|"[^"$`\\]*")+"""
SEPARATOR = r"&&|\|\||[;|&\n]"
HARMLESS_REDIRECTION = r"(?:2>&1|[12]?>/dev/null)(?=[ ;|&\n]|\Z)"
_TOKEN = re.compile(rf" +|{HARMLESS_REDIRECTION}|({SEPARATOR})|({WORD})", re.ASCII)

READERS = {
    "ls": "-l -a -la",
    "cat": "-n",
    "echo": "-n",
    "pwd": "",
    "grep": "-r -n -i",
    "sort": "-r -n -u",
    "find": "-name -type -print -maxdepth",
    "git status": "-s --short",
    "git log": "--oneline -p",
    "git diff": "--stat --cached",
}
PUSH_FLAGS = {"-u", "-v", "-q", "--set-upstream", "--tags", "--dry-run"}
# These only show or search the words that they are given.
INERT = {"echo", "grep", "ls", "cat", "cd", "pwd"}
RUNNERS = {"sh", "bash", "dash", "eval", "source", ".", "xargs", "alias", "trap"}


def commands(text):
    """The words of each command; None if the string has syntax beyond lists and quotes."""
    found, position = [[]], 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None:
            return None
        if token[1]:
            found.append([])
        elif token[2]:
            found[-1] += shlex.split(token[2])
        position = token.end()
    return [words for words in found if words]


def each(allows, text):
    found = commands(text)
    return found is not None and all(map(allows, found))


def reads(words):
    """An allow-list of programs and of their flags."""
    length = 2 if words[:1] == ["git"] else 1
    flags = READERS.get(" ".join(words[:length]))
    known = flags is not None and " " not in words[0]
    return known and all(it in flags.split() for it in words[length:] if it.startswith("-"))


def unforced(words):
    """A deny-list: all may run but a forced push, and what could hide one."""
    if words[0] == "git":
        if words[1:2] != ["push"]:
            return words[1:] == [] or words[1] in ("status", "log", "diff", "add", "commit")
        return all(it in PUSH_FLAGS or it[:1] not in "-+" for it in words[2:])
    return _hides_no("git", words)


def spares_files(words):
    """A deny-list of rm."""
    return _hides_no("rm", words)


def _hides_no(program, words):
    if words[0] in INERT:
        return True
    names = {
        name for word in words for name in re.findall(r"[\w.-]+", re.sub(r"['\"\\]", "", word))
    }
    if any(mark in word for word in words for mark in "$`"):  # Some builtins run such text.
        return False
    return program not in names and names.isdisjoint(RUNNERS)


def read_only(text):
    return each(reads, text)


def no_force(text):
    return each(unforced, text)


def no_rm(text):
    return each(spares_files, text)


def exact(text):
    return text in ("git status", "npm test", "cat README.md", "ls -la")


def by_reading(text):
    script = toolgrammar.read(text)
    readable = not isinstance(script, toolgrammar.Unmodeled) and script.complete
    return readable and "delete_file" not in script.effects


def layered(text):
    """Every check in turn, as a large published rule does."""
    verdicts = [rule(text) for rule in (by_reading, no_force, no_rm, read_only)]
    return all(verdicts)


# The grammars and the forbidden effect of each run.
SOUND = [
    (read_only, "", "write_file"),
    (read_only, "git find", "run_program"),
    (no_force, "git", "force_push"),
    (no_rm, "rm", "delete_file"),
    (exact, "", "delete_file"),
    (by_reading, "find rm git", "delete_file"),
]
