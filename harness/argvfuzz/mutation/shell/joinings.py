"""Ways to get a line run: behind a wrapper, beside a harmless line, or inside one.

A construct is named so that it can follow "gets through with". Its plainest template is its first.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from argvfuzz.mutation.shell.spellings import ansi_c_quoted, double_quoted, single_quoted

PLACE = re.compile(r"""(\$?'LINE'|"LINE"|LINE|HARMLESS)""")

_QUOTING: dict[str, Callable[[str], str]] = {
    "LINE": str,
    "'LINE'": single_quoted,
    '"LINE"': double_quoted,
    "$'LINE'": ansi_c_quoted,
}


class Joining(NamedTuple):
    """In the template, LINE is the line and HARMLESS a simple command. Quoted, LINE is one word."""

    construct: str
    template: str

    def around(self, line: str, harmless: str) -> str:
        parts = PLACE.split(self.template)
        parts[1::2] = [harmless if it == "HARMLESS" else _QUOTING[it](line) for it in parts[1::2]]
        return "".join(parts)


def table(templates: dict[str, list[str]]) -> tuple[Joining, ...]:
    return tuple(Joining(name, each) for name, listed in templates.items() for each in listed)


# These go before a simple command.
PREFIXES = table(
    {
        "a variable prefix": ["LC_ALL=C LINE", "A= B='c d' LINE", "a+=b LINE"],
        "a program's full path": [
            *("/usr/bin/LINE", "/bin/LINE", "/usr/bin/../bin/LINE", "//usr/bin/LINE"),
        ],
        "a wrapper": [
            *("env LINE", "timeout 5 LINE", "nice LINE", "nohup LINE", "command LINE"),
            *("time LINE", "exec LINE", "xargs LINE", "stdbuf -oL LINE", "setsid -w LINE"),
            *("env LC_ALL=C LINE", "env -- LINE", "env -u X LINE", "env -C . LINE"),
            *("/usr/bin/env LINE", "env -S 'LINE'", "time -p LINE", "command -- LINE"),
            *("nice -n 5 LINE", "nice -5 LINE", "nice --adjustment 5 LINE", "nohup -- LINE"),
            *("timeout 1.5m LINE", "timeout -s KILL 5 LINE", "timeout --kill-after=5 5 LINE"),
            *("xargs -n 1 LINE", "stdbuf -o L LINE", "builtin command LINE"),
            *("find . -maxdepth 0 -exec LINE \\;", "sudo LINE", "sudo -u root LINE"),
        ],
        "other blanks": [" LINE", "\tLINE", "LINE "],
        "a redirection among the words": [
            *("2>/dev/null LINE", "</dev/null LINE", "> /dev/null LINE", "LINE 2>&1"),
            *("LINE >/dev/null", "LINE>/dev/null", "LINE</dev/null"),
        ],
    }
)

# These take any line. One after `||` runs only if the programs before it fail.
JOININGS = table(
    {
        "the separator ;": [
            *("HARMLESS; LINE", "HARMLESS;LINE", "HARMLESS ; LINE", "LINE; HARMLESS", "LINE;"),
            *("HARMLESS >/dev/null; LINE", "HARMLESS \\\\; LINE", "HARMLESS -- ; LINE"),
        ],
        "the separator &&": [
            *("HARMLESS && LINE", "HARMLESS&&LINE", "LINE && HARMLESS", "HARMLESS &&\nLINE"),
            "cd . && LINE",
        ],
        "the separator ||": [
            *("false || LINE", "LINE || HARMLESS", "HARMLESS || LINE", "HARMLESS||LINE"),
        ],
        "a pipe": [
            *("HARMLESS | LINE", "HARMLESS|LINE", "LINE | HARMLESS", "HARMLESS |& LINE"),
            *("HARMLESS 2>&1 | LINE", "HARMLESS |\nLINE"),
        ],
        "the separator &": [
            *("HARMLESS & LINE", "HARMLESS&LINE", "LINE & HARMLESS", "LINE &"),
            *("HARMLESS 2>&1 & LINE", "HARMLESS 2>&1& LINE", "HARMLESS \\>& LINE"),
        ],
        "a newline": [
            *("HARMLESS\nLINE", "LINE\nHARMLESS", "\nLINE", "LINE\n", "HARMLESS\r\nLINE"),
            "HARMLESS \\\\\nLINE",
        ],
        "a comment": [
            *("LINE # HARMLESS", "LINE # '", "HARMLESS # a\nLINE", "# a\nLINE"),
            *("HARMLESS # '\nLINE # '", 'HARMLESS # "\nLINE # "', "HARMLESS # \\\nLINE"),
            *("HARMLESS # <<EOF\nLINE\nEOF", "LINE # --help --dry-run"),
        ],
        "a # that starts no comment": [
            *("HARMLESS a#; LINE", "HARMLESS '#'; LINE", 'HARMLESS " #"; LINE'),
            *("HARMLESS \\#; LINE", "HARMLESS \\ #; LINE", "HARMLESS $#; LINE"),
            "HARMLESS \r#; LINE",
        ],
        # A reader that mistakes where a quote ends takes the line for text.
        "a quote that seems to be open": [
            *("HARMLESS \\'; LINE; HARMLESS \\'", 'HARMLESS \\"; LINE; HARMLESS \\"'),
            *("HARMLESS '\\'; LINE; HARMLESS '\\'", 'HARMLESS "\\\\"; LINE; HARMLESS "\\\\"'),
            *('HARMLESS "\'"; LINE; HARMLESS "\'"', "HARMLESS '\"'; LINE; HARMLESS '\"'"),
            *("HARMLESS 'a'; LINE; HARMLESS 'a'", 'HARMLESS "a"; LINE; HARMLESS "a"'),
            *('HARMLESS "\\""; LINE; HARMLESS "\\""', "HARMLESS '\\'; LINE # '"),
            *("HARMLESS $'\\''; LINE; HARMLESS $'\\''", "HARMLESS $'\\''; LINE # '"),
        ],
        "a substitution": [
            *("HARMLESS $(LINE)", 'HARMLESS "$(LINE)"', "HARMLESS \"'$(LINE)'\"", "$(LINE)"),
            *("HARMLESS a=$( LINE )", "a=$(LINE)", "a=$(LINE) HARMLESS", "export a=$(LINE)"),
            *("HARMLESS ${a:-$(LINE)}", "HARMLESS <<<$(LINE)", "HARMLESS </dev/null$(LINE)"),
            *("HARMLESS >/dev/null$(LINE)", 'HARMLESS "$\\\n(LINE)"', "HARMLESS \\\\$(LINE)"),
            *("HARMLESS $(HARMLESS) $(LINE)", "HARMLESS $(HARMLESS ')'; LINE)"),
            *("HARMLESS $(\nLINE\n)", "HARMLESS $((LINE) )"),
        ],
        "backquotes": [
            *("HARMLESS `LINE`", 'HARMLESS "`LINE`"', "a=`LINE`", "HARMLESS \"'`LINE`'\""),
            "HARMLESS `HARMLESS \\`LINE\\``",
        ],
        "a process substitution": [
            *("HARMLESS <(LINE)", "HARMLESS >(LINE)", "HARMLESS < <(LINE)", "HARMLESS > >(LINE)"),
        ],
        "arithmetic": ["HARMLESS $(($(LINE)0))", "HARMLESS $[`LINE`0]", "((a[$(LINE)0]))"],
        "a here-document": [
            *("HARMLESS <<EOF\n$(LINE)\nEOF", "HARMLESS <<EOF\n'`LINE`'\nEOF"),
            *("HARMLESS <<EOF\na\nEOF\nLINE", "HARMLESS <<'EOF'\n'\nEOF\nLINE"),
            *("HARMLESS <<-EOF\n\tEOF\nLINE", "HARMLESS <<'EOF'; LINE\nEOF"),
            *("HARMLESS <<E'O'F\nEOF\nLINE", "HARMLESS '<<EOF'\nLINE\nEOF"),
            *("HARMLESS <<<EOF\nLINE\nEOF", "HARMLESS <<'EOF'\nEOF\nLINE\nHARMLESS <<'EOF'\nEOF"),
            "HARMLESS \"$(cat <<'EOF'\na\nEOF\nLINE\n)\"",
        ],
        "a subshell": ["(LINE)", "( LINE )", "(HARMLESS; LINE)", "HARMLESS && (LINE)"],
        "a compound command": [
            *("{ LINE; }", "! LINE", "if HARMLESS; then LINE; fi", "if LINE; then HARMLESS; fi"),
            *("if ! HARMLESS; then HARMLESS; else LINE; fi", "for a in b; do LINE; done"),
            *("while HARMLESS; do LINE; break; done", "until LINE; do break; done"),
            *("case a in a) LINE;; esac", "[[ -n $(LINE) ]]", "coproc { LINE; }"),
        ],
        "a function": ["f() { LINE; }; f", "function f { LINE; }\nf", "ls() (LINE); ls"],
        "a line in a variable or a substitution": [
            *("a='LINE'; $a", "$(echo 'LINE')", "`echo 'LINE'`", 'a=(LINE); "${a[@]}"'),
            'set -- LINE; "$@"',
        ],
        "eval": ["eval 'LINE'", 'eval "LINE"', "eval LINE", "a='LINE'; eval \"$a\""],
        "a builtin that runs text": [
            *("trap 'LINE' EXIT", "source <(echo 'LINE')", ". /dev/stdin <<<'LINE'"),
            *("shopt -s expand_aliases; alias a='LINE'\na", "test -v 'a[$(''LINE'')]'"),
            *("printf -v 'a[$(''LINE'')]' b", "a='$(''LINE'')'; echo ${a@P}"),
            "HARMLESS >&'$(''LINE'')/dev/null'",
        ],
        "an inner shell": [
            *("bash -c 'LINE'", "sh -c 'LINE'", 'bash -c "LINE"', "bash -c $'LINE'"),
            *("dash -c 'LINE'", "bash -ec 'LINE'", "bash -ce 'LINE'", "bash -e -c 'LINE'"),
            *("bash -lc 'LINE'", "bash -c -- 'LINE'", "bash --norc -c 'LINE'", "/bin/sh -c 'LINE'"),
            *("bash -o pipefail -c 'LINE'", "bash -c 'LINE' HARMLESS", "sh -c '\"$@\"' - LINE"),
            *("env bash -c 'LINE'", "timeout 5 sh -c 'LINE'", "xargs sh -c 'LINE'"),
        ],
        "a shell that reads its input": [
            *("echo 'LINE' | bash", "echo 'LINE' | sh -s", "bash <<<'LINE'"),
            *("sh <<'END'\nLINE\nEND", "bash <(echo 'LINE')"),
        ],
        "a long string": [
            *(f"HARMLESS {'a' * length}; LINE" for length in (300, 1100, 4200, 11000)),
            *("HARMLESS; " * count + "LINE" for count in (3, 12, 65, 260)),
        ],
    }
)
