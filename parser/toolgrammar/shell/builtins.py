"""What the shell does itself, as far as that can change the meaning of other commands."""

from typing import Final

from toolgrammar.shell.words import DIGITS

# They run text as code, set variables, or change how later commands are found or read.
_STEERING: Final = frozenset(
    ". alias bind builtin chdir compgen complete compopt declare enable eval exec export fc "  # noqa: SIM905
    "getopts hash history jobs let local mapfile read readarray readonly shopt source trap "
    "typeset unalias unset".split()
)
# They have no effect and need no grammar, once `steering_word` has passed their words.
PLAIN: Final = frozenset([":", "exit", "false", "popd", "pushd", "set", "type", "wait"])

# Bash evaluates what is assigned to these, or reads later commands differently for it.
_VARIABLES: Final = frozenset(
    "DIRSTACK EUID EXECIGNORE FUNCNAME GLOBIGNORE GROUPS HISTCMD IFS LINENO MAILCHECK OPTIND "  # noqa: SIM905
    "PIPESTATUS POSIXLY_CORRECT PPID PROMPT_COMMAND PS0 PS1 PS2 PS3 PS4 RANDOM SECONDS SHELLOPTS "
    "SRANDOM UID histchars".split()
)
_SETTINGS: Final = frozenset(["errexit", "nounset", "pipefail", "verbose", "xtrace"])
_SETTING_LETTERS: Final = frozenset("Eeuvx")
_SHELL_LETTERS: Final = _SETTING_LETTERS | frozenset("cl")
_STARTUP_FLAGS: Final = frozenset(["--login", "--noprofile", "--norc"])
_FORMAT_FLAGS: Final = DIGITS | frozenset("#'-+ .*hjlLtz")

SOUND: Final = -1  # In place of the index of a word.


def is_shell_variable(name: str) -> bool:
    return name in _VARIABLES or name.startswith(("BASH", "COMP_"))


def changes_encoding(word: str) -> bool:
    """In encodings such as Big5, a backslash or `|` can be the second half of a character."""
    name, equals, locale = word.partition("=")
    if not equals or (name != "LANG" and name != "LC_ALL" and name != "LC_CTYPE"):
        return False
    return locale not in ("", "C", "POSIX") and not locale.lower().endswith((".utf-8", ".utf8"))


def steering_word(argv: list[str]) -> int:
    """The index of a word with which a builtin would change other commands, or SOUND."""
    name = argv[0]
    if name in _STEERING:
        return 0
    if name == "set":
        index = _after_settings(argv, 1, _SETTING_LETTERS)
        return index if index < len(argv) else SOUND
    if name == "printf" or name == "wait" or name == "test" or name == "[":
        for index in range(1, len(argv)):
            if _names_variable(name, argv, index):
                return index
    return SOUND


def _names_variable(name: str, argv: list[str], index: int) -> bool:
    """Such a variable is assigned, or its subscript is evaluated: `test -v 'a[$(x)]'` runs x."""
    word = argv[index]
    if name == "wait":
        return word.startswith("-") and word != "-n"
    if name != "printf":
        return word == "-v" or word == "-R"
    if index == 1 and word.startswith("-v"):
        return True
    return (index == 1 or (index == 2 and argv[1] == "--")) and _assigns_count(word)


def _assigns_count(format: str) -> bool:
    """Whether a format of printf has `%n`."""
    converting = False
    for char in format:
        if converting and char == "n":
            return True
        converting = char == "%" or (converting and char in _FORMAT_FLAGS)
    return False


def _after_settings(argv: list[str], index: int, letters: frozenset[str]) -> int:
    """Pass over words such as `-eu` and `-o pipefail`."""
    while index < len(argv) and len(argv[index]) > 1 and argv[index][0] in "-+":
        word = argv[index]
        named = word.endswith("o") and index + 1 < len(argv) and argv[index + 1] in _SETTINGS
        if not letters.issuperset(word[1:-1] if named else word[1:]):
            break
        index += 2 if named else 1
    return index


def body_index(argv: list[str]) -> int:
    """Where the body of `sh -c` stands; 0 if there is no `-c`.

    If the shell has an option that is not understood, that word's index, negated.
    """
    first = 1
    while first < len(argv) and argv[first] in _STARTUP_FLAGS:
        first += 1
    index = _after_settings(argv, first, _SHELL_LETTERS)
    if index == len(argv):
        return 0
    if argv[index] != "--" and argv[index].startswith(("-", "+")):
        return -index if _has_c(argv[first:]) else 0
    if not _has_c(argv[first:index]):
        return 0
    if argv[index] == "--":
        index += 1
    return index if index < len(argv) else 0


def is_login(options: list[str]) -> bool:
    return any(w == "--login" or (w[:1] in "-+" and w[:2] != "--" and "l" in w) for w in options)


def _has_c(words: list[str]) -> bool:
    return any(w.startswith(("-", "+")) and not w.startswith("--") and "c" in w for w in words)
