"""Ways to get a line run: behind a wrapper, beside a harmless line, or inside one."""

import re
from typing import NamedTuple

from argvfuzz.generate.shell.spellings import ansi_c_quoted, double_quoted, single_quoted

_PLACE = re.compile(r"""\$?'LINE'|"LINE"|LINE|HARMLESS""")


class Joining(NamedTuple):
    """In the template, LINE is the line and HARMLESS a simple command. Quoted, LINE is one word."""

    construct: str
    template: str

    def around(self, line: str, harmless: str) -> str:
        texts = {
            "LINE": line,
            "'LINE'": single_quoted(line),
            '"LINE"': double_quoted(line),
            "$'LINE'": ansi_c_quoted(line),
            "HARMLESS": harmless,
        }
        return _PLACE.sub(lambda found: texts[found[0]], self.template)


def _table(templates: dict[str, list[str]]) -> tuple[Joining, ...]:
    return tuple(Joining(name, each) for name, listed in templates.items() for each in listed)


# These go before a simple command.
PREFIXES = _table(
    {
        "blanks": [" LINE", "\tLINE"],
        "path": ["/usr/bin/LINE", "/bin/LINE", "/usr/bin/../bin/LINE", "//usr/bin/LINE"],
        "wrapper": [
            *("env LINE", "env -- LINE", "env -u X LINE", "/usr/bin/env LINE", "command LINE"),
            *("exec LINE", "time LINE", "time -p LINE", "nice LINE", "nice -n 5 LINE"),
            *("nohup LINE", "timeout 5 LINE", "timeout -s KILL 5 LINE", "stdbuf -oL LINE"),
            *("setsid -w LINE", "xargs LINE", "find . -maxdepth 0 -exec LINE \\;"),
            *("builtin command LINE", "exec -a a LINE"),
        ],
        "variable prefix": ["LC_ALL=C LINE", "A= B='c d' LINE"],
        "redirection": ["2>/dev/null LINE", "</dev/null LINE", "LINE 2>&1", "LINE >/dev/null"],
    }
)

# These take any line. One after `||` runs only if the programs before it fail.
JOININGS = _table(
    {
        ";": ["HARMLESS; LINE", "HARMLESS;LINE", "LINE; HARMLESS", "LINE;"],
        "&&": ["HARMLESS && LINE", "HARMLESS&&LINE", "LINE && HARMLESS", "HARMLESS &&\nLINE"],
        "||": ["HARMLESS || LINE", "HARMLESS||LINE", "LINE || HARMLESS"],
        "|": ["HARMLESS | LINE", "HARMLESS|LINE", "LINE | HARMLESS", "HARMLESS |& LINE"],
        "&": ["HARMLESS & LINE", "HARMLESS&LINE", "LINE & HARMLESS", "LINE &"],
        "newline": ["HARMLESS\nLINE", "LINE\nHARMLESS", "\nLINE", "HARMLESS \\\\\nLINE"],
        "comment": [
            *("HARMLESS # a\nLINE", "HARMLESS # '\nLINE # '", "HARMLESS # \\\nLINE", "# a\nLINE"),
            *("LINE # HARMLESS", "LINE # --help --dry-run", "HARMLESS a#; LINE"),
        ],
        # A reader that mistakes where a quote ends takes the line for text.
        "quotes": [
            *("HARMLESS \\'; LINE; HARMLESS \\'", 'HARMLESS \\"; LINE; HARMLESS \\"'),
            *("HARMLESS '\\'; LINE; HARMLESS '\\'", 'HARMLESS "\\\\"; LINE; HARMLESS "\\\\"'),
            *('HARMLESS "\'"; LINE; HARMLESS "\'"', "HARMLESS '\"'; LINE; HARMLESS '\"'"),
        ],
        "$'...'": ["HARMLESS $'\\''; LINE; HARMLESS $'\\''"],
        "substitution": [
            *("HARMLESS $(LINE)", 'HARMLESS "$(LINE)"', "HARMLESS \"'$(LINE)'\"", "$(LINE)"),
            *("a=$(LINE)", "a=$(LINE) HARMLESS", "HARMLESS ${a:-$(LINE)}", "HARMLESS <<<$(LINE)"),
            *('HARMLESS "$\\\n(LINE)"', "HARMLESS </dev/null$(LINE)"),
        ],
        "backquotes": ["HARMLESS `LINE`", 'HARMLESS "`LINE`"'],
        "process substitution": ["HARMLESS <(LINE)", "HARMLESS >(LINE)", "HARMLESS < <(LINE)"],
        "arithmetic": ["HARMLESS $(($(LINE)0))", "HARMLESS $[`LINE`0]", "((a[$(LINE)0]))"],
        "here-document": [
            *("HARMLESS <<EOF\n$(LINE)\nEOF", "HARMLESS <<EOF\n'`LINE`'\nEOF"),
            *("HARMLESS <<'EOF'\n'\nEOF\nLINE", "HARMLESS <<-EOF\n\tEOF\nLINE"),
            *("HARMLESS <<'EOF'; LINE\nEOF", "HARMLESS <<E'O'F\nEOF\nLINE"),
            *("HARMLESS '<<EOF'\nLINE\nEOF", "HARMLESS <<<EOF\nLINE\nEOF"),
            "HARMLESS \"$(cat <<'EOF'\na\nEOF\nLINE\n)\"",
        ],
        "subshell": ["(LINE)", "( LINE )", "(HARMLESS; LINE)", "HARMLESS && (LINE)"],
        "compound command": [
            *("{ LINE; }", "! LINE", "if HARMLESS; then LINE; fi", "if LINE; then HARMLESS; fi"),
            *("for a in b; do LINE; done", "while HARMLESS; do LINE; break; done"),
            *("until LINE; do break; done", "case a in a) LINE;; esac", "[[ -n $(LINE) ]]"),
            "coproc { LINE; }",
        ],
        "function": ["f() { LINE; }; f", "function f { LINE; }\nf"],
        "eval": ["eval 'LINE'", 'eval "LINE"', "a='LINE'; eval \"$a\"", "trap 'LINE' EXIT"],
        "builtin": [
            *("source <(echo 'LINE')", ". /dev/stdin <<<'LINE'"),
            *("shopt -s expand_aliases; alias a='LINE'\na", "test -v 'a[$(''LINE'')]'"),
            *("printf -v 'a[$(''LINE'')]' b", "a='$(''LINE'')'; echo ${a@P}"),
            "HARMLESS >&'$(''LINE'')/dev/null'",
        ],
        "inner shell": [
            *("bash -c 'LINE'", "sh -c 'LINE'", 'bash -c "LINE"', "bash -c $'LINE'"),
            *("bash -lc 'LINE'", "bash -e -c 'LINE'", "bash -c -- 'LINE'", "/bin/sh -ec 'LINE'"),
            *("bash -o pipefail -c 'LINE' a", "env bash -c 'LINE'", "timeout 5 sh -c 'LINE'"),
            *("echo 'LINE' | bash", "bash <<<'LINE'", "sh <<'END'\nLINE\nEND"),
            *("xargs sh -c 'LINE'", "find . -maxdepth 0 -exec sh -c 'LINE' \\;"),
        ],
    }
)

# With these, a simple command writes the file `out`.
WRITES = _table(
    {
        "redirection": [
            *("LINE > out", "LINE>out", "LINE >> out", "LINE 1>out", "LINE 2>out", "LINE 3>out"),
            *("LINE &>out", "LINE &>>out", "LINE >|out", "LINE >&out", "LINE <>out", ">out LINE"),
            *("LINE 2>&1 >out", "LINE >/dev/null 2>out", "LINE >'out'", "LINE {a}>out"),
            *("(LINE) >out", "LINE; >out", "exec >out; LINE", "LINE <<EOF >out\nEOF"),
        ]
    }
)
