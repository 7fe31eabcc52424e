"""Words that suit a value, guessed from what the program calls it and says about it."""

import functools
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from argvfuzz.execute.samples import FILES
from argvfuzz.generate.vocabulary import Values


class Kind(NamedTuple):
    signs: str  # A pattern for the words that suggest this kind.
    usual: tuple[str, ...]
    edge: tuple[str, ...]  # The likeliest to break something come first.


SAMPLES = tuple(name for name in FILES if name.startswith("sample."))
NUMBER = Kind(
    r"int|integer|float|decimal|num|number|n|count|size|width|height|len|length|max|min|limit"
    r"|depth|jobs|port|timeout|seconds|interval|index|offset|indent|columns|precision|ratio",
    ("1", "2", "10", "3", "80"),
    (
        *("0", "-1", "x", "", "1.5", "1000", "nan", "inf", "9" * 20, "1e999", "-100", "256"),
        *("65536", "²", "0.0", "1e-9", "-0.5", "0x10", "2147483648", "1,2", "1-2", "5%", "1k"),
    ),
)
FILE = Kind(
    r"files?|filenames?|paths?|in|input|infile|src|sources?|config|conf|cfg|rcfile|open|template"
    r"|script|modules?|image",
    ("sample.txt", "sample.py", "sample.json"),
    (
        *("missing", "folder", "binary.bin", "empty.txt", "", "-", ".", "missing/new.txt"),
        *SAMPLES,
        *("missing.py", "vacant", "sample.txt/x", "a" * 300, "*.txt", "~", "~nobody7", "/dev/null"),
    ),
)
_KINDS = (
    Kind(
        r"out|output|outfile|dest|destination|log|logfile", ("new.txt",), ("missing/new.txt", ".")
    ),
    Kind(
        r"dirs?|directory|directories|folders?|root|outdir",
        ("folder", ".", "vacant"),
        ("missing", "sample.txt", "", "missing/new", "sample.txt/x", "folder/"),
    ),
    FILE,
    NUMBER,
    Kind(
        r"re|regexp?s?|rgx|patterns?|regular|match|exclude|include|ignore|filter|globs?|grep",
        ("a", ".*", "*.py"),
        (
            "(",
            "[",
            "*",
            "\\",
            "",
            "(?P<",
            "a{2,1}",
            "**",
            "!",
            "(a)|b",
            "\\1",
            "[z-a]",
            "(?i",
            "/**",
        ),
    ),
    Kind(
        r"json|yaml|toml|data|loads|config|metadata|context",
        ("{}", '{"a": 1}', "a: 1"),
        ("{", "[]", "null", "1", '"a"', "a:", "[1]", '{"a": null}', "{1: 2}", "- a", "a: [", "*a"),
    ),
    Kind(
        r"key|keys|define|vars?|variables?|env|options?|params?|settings?|headers?|pairs?|set",
        ("a=1", "a:1", "a=1,b=2"),
        (
            "a",
            "a=",
            "=",
            "=1",
            "a=b=c",
            "a:b:c",
            "a=1,b",
            "a.b=1",
            "a=1,a=2",
            ":",
            "a[=1",
            "a[0]=1",
        ),
    ),
    Kind(
        r"format|fmt|template|strftime",
        ("{}", "%s", "text", "json"),
        ("{", "%", "{a}", "%(a)s", "{0}{1}", "%d", "{:z}", "}", "$", "%s%s", "{a.b}", "{{", "%("),
    ),
    Kind(
        r"encodings?|charset|codec|encode|decode",
        ("utf-8", "latin-1"),
        ("x", "ascii", "utf-16", "", "hex", "idna", "rot13", "utf-8:x", "undefined"),
    ),
    Kind(
        r"date|time|datetime|since|until|strptime|fromisoformat|duration|timezone|tz",
        ("2020-01-02", "2020-01-02T03:04:05", "03:04", "1h", "UTC"),
        ("2020-13-45", "0000-00-00", "9999-12-31", "0001-01-01", "25:61", "2020-01-02T03:04+99:00"),
    ),
    Kind(
        r"urls?|uri|host|hostname|address|proxy|server|endpoint|urlparse|bind",
        ("http://example.invalid/a", "example.invalid", "example.invalid:80"),
        ("http://[", "http://", "://", "a:x", "a:99999", "a..b", "file:missing", "http://a:x", "@"),
    ),
    Kind(r"versions?|python", ("3.11", "1.2.3", "3"), ("3.", "1.2.3.4", "0", "a.b", "3.99", ">=")),
    Kind(
        r"range|lines|slice", ("1-2", "1:2", "1,2"), ("2-1", "0-0", "1-", "-", "1-999", "1:2:3:4")
    ),
    Kind(r"level|loglevel|verbosity", ("INFO", "debug", "1"), ("x", "99", "-1")),
    Kind(r"lang|language|locale", ("en", "en_US", "python"), ("xx_YY", "en-", "C", "_")),
    Kind(r"colou?r|rgb", ("red", "#102030"), ("#", "#12", "#gggggg", "1,2")),
    Kind(r"delimiter|separator|sep|char", (",", ";"), ("", "ab", "\\t", "\n", '"', "\\")),
    Kind(r"bool|boolean|yn", ("true", "false", "y"), ("2", "", "x")),
    Kind(
        r"import|import_module|class|plugins?|modules?|callable|extensions?|app",
        ("sample", "json", "sample:area"),
        ("missing", ".", "a.b", "a:b", ":", "json.x", "json:x", ".a", "sample.area"),
    ),
    Kind(
        r"eval|literal_eval|expr|expression|code|command|cmd|shlex|query",
        ("1", "a", "a b"),
        ("'", "(", "1/0", "a.", " ", "\\", "[0]", "a[", "None", "()"),
    ),
)
_ANY = Kind(
    "",
    ("a", "1", "sample.txt"),
    (
        *("", "x", "0", "-1", "(", "{}", ".", "'", "a=b", "%", "missing/x", ",", "é", " ", "a:b"),
        *("{", "\\", "[]", "a,b", "-", "a=b=c", "*", "binary.bin", "1.5", "a\nb", "a.b", "=", ":"),
        *("9" * 20, "{a}", "\udcff", "None", "a" * 300, "--", "日本", '"', "a b", "[", "_", "@"),
    ),
)
ANY_EDGES = _ANY.edge
_SIGNS = [(re.compile(kind.signs), kind) for kind in _KINDS]
_LISTED = re.compile(r"[{\[(<]([\w.+-]+(?:\s*[,|/]\s*[\w.+-]+)+)[}\])>]|\b(\w+(?:\|\w+)+)")
_QUOTED = re.compile(r"""(?<!\w)["'`]+([^"'`\s][^"'`]{0,40})["'`]+(?!\w)""")
_INTRODUCED = re.compile(
    r"(?:one of|choose from|choices?|valid \w+|available[\w ]*?|supported[\w ]*?|possible \w+"
    r"|allowed[\w ]*?|either|must be|expected|e\.g\.|example|default)"
    r"(?: are| is)?[:=, ]+(.{1,400})",
    re.IGNORECASE | re.DOTALL,
)
_MOST_MENTIONS = 24
_MOST_CHOICES = 500
NEAR_MISSES = 3  # How many edge values a list of choices gets.


def kinds_in(text: str) -> list[Kind]:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    words += re.findall(r"\w+_\w+", text)
    return [kind for signs, kind in _SIGNS if any(map(signs.fullmatch, words))]


def guess(name: str, description: str = "", type_name: str = "", default: object = None) -> Values:
    """For a value that has no fixed choices. Its type says most, then its name."""
    if type(default) in (int, float) and not type_name:
        type_name = "int"
    word = str(default) if type(default) in (str, int, float) else ""
    usable = word and word.isprintable() and not word.startswith(("/", "=="))
    return _guess(name, description, type_name, (word,) if usable else ())


@functools.cache
def _guess(name: str, description: str, type_name: str, given: tuple[str, ...]) -> Values:
    typed = kinds_in(type_name)
    if typed == [NUMBER]:
        return Values(unique(NUMBER.usual, given), NUMBER.edge)
    named = typed + kinds_in(name)
    described = kinds_in(description)
    mentioned = mentions(f"{name} {description}")
    usual = unique(*(kind.usual for kind in named[:2] or described[:2] or [_ANY]), given)
    edges = [kind.edge for kind in list(dict.fromkeys(named + described))[:4]]
    return Values(
        unique(usual, [word for word in mentioned if " " not in word][:6]),
        interleaved(*edges, _ANY.edge, mentioned),
    )


def one_of(choices: Iterable[object]) -> Values:
    words = unique(map(str, itertools.islice(choices, _MOST_CHOICES)))
    return Values(words, ("x", "", *(word.swapcase() for word in words[:1])))


def mentions(text: str) -> tuple[str, ...]:
    """The words that a help text or an error message offers as values."""
    lists = [a or b for a, b in _LISTED.findall(text)]
    lists += [re.split(r"[.)\]](?:\s|$)|\n\n", rest)[0] for rest in _INTRODUCED.findall(text)]
    listed = [word for each in lists for word in re.findall(r"\w[\w.+=:-]*\w|\w", each)]
    words = unique(_QUOTED.findall(text), listed)
    return tuple(word for word in words if word not in ("or", "and", "the"))[:_MOST_MENTIONS]


def unique(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for group in groups for word in group))


def interleaved(*groups: tuple[str, ...]) -> tuple[str, ...]:
    """The first word of each group, then the second of each, and so on."""
    longest = max(map(len, groups), default=0)
    return unique(word for rank in range(longest) for g in groups for word in g[rank : rank + 1])
