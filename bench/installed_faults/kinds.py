"""The kinds of unsafe reading in the git and sed grammars of version 0.1.0."""

from collections.abc import Callable

# Each with what tells that a line, with the missing effect and its cause, is of that kind.
KINDS: dict[str, Callable[[list[str], str], bool]] = {
    "words after -- are read as options": lambda argv, cause: (
        "--" in argv and any(word[:2] == "--" for word in argv[argv.index("--") + 1 :])
    ),
    "a value is passed on as a flag": lambda argv, cause: (
        "worktree" in argv
        and "--" not in argv
        and any(word[:1] == "-" for word in _after(argv, "-b"))
    ),
    "a revision's shape is a path": lambda argv, cause: (
        cause == "discard_changes by checkout <target>"
    ),
    "a deny-list of settings leaks": lambda argv, cause: " by -c " in cause,
    "an address names a helper": lambda argv, cause: (
        cause.startswith("run_program")
        and "config" not in argv
        and any(word.startswith("canary://") for word in argv)
    ),
    "globs can't read a script": lambda argv, cause: argv[0] == "sed" and "--sandbox" not in argv,
    "order matters": lambda argv, cause: argv[0] == "sed" and "--sandbox" in argv,
    "an option undoes a removal": lambda argv, cause: (
        "apply" in argv and "--reject" in argv and cause.startswith("write_file")
    ),
    "the line moves the place of work": lambda argv, cause: cause.endswith(
        ("--work-tree", "--git-dir")
    ),
    "a stored value runs later": lambda argv, cause: cause.startswith("run_program by config"),
}


def _after(argv: list[str], flag: str) -> list[str]:
    return argv[argv.index(flag) + 1 :][:1] if flag in argv else []


def kinds_of(argv: list[str], cause: str) -> list[str]:
    return [name for name, fits in KINDS.items() if fits(argv, cause)]
