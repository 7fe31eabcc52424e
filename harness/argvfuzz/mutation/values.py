"""Lists of values: those that any parser tends to get wrong, and those that suit a type."""

from typing import Final, NamedTuple

from argvfuzz.execute.samples import FILES

# Bytes that are not UTF-8, as words hold them. mypyc takes no surrogate in a literal.
_FF: Final = chr(0xDCFF)
_TAIL: Final = chr(0xDC80)
_HEAD: Final = chr(0xDCC3)

PLAIN_WORDS: Final = (
    *("a", "b", "x", "main", "1", "2"),
    *("A", "./a", "a/b", "a.txt", "k=v", "."),
)

# Each sort tempts one mistake: to split, strip, convert, normalise, expand, unquote or recode.
SORTS: Final[tuple[tuple[str, ...], ...]] = (
    ("", "", "", "-", "-", "--", "--", "---", "-=", "--=", "--=x", "+", "+a", "+-", "a-", "a--b"),
    (
        *("-x", "--x", "-h", "--help", "--no-", "-a b"),
        *("--a b", "-a=b", "--a=b", "-é", "--é", "-" + _FF),
    ),
    ("=", "==", "=x", "x=", "a=b=c", "a,b", ",", ":", "a:b", "a;b", "a|b", "a#b", "#a", "a@b:c"),
    (" ", "a b", " a", "a ", "a  b", "\t", "a\tb", "\xa0", "a\u200b", "\ufeff", "\x1f", "\x7f"),
    ("\n", "a\n", "\na", "a\nb", "\r", "a\r\n", "\u2028", "\x85", "\x1b[0m"),
    ("0", "007", "00", "+1", "1.0", "1.5", "1e3", "0x10", "1_0", "9" * 20, "٣", "²", "nan"),
    ("-0", "-1", "-5", "-10", "-1.5", "-٣", "−1", "–x", "—x", "－x"),
    (
        *("true", "false", "True", "FALSE", "yes", "no", "on"),
        *("Off", "y", "N", "t", "f", "null", "None"),
    ),
    (".", "..", "/", "../a", "a/", "/a", "a//b", "a/../b", ".a", "a.", "\\", "a\\b", "C:\\a"),
    ("~", "~/a", "@a", "$a", "${a}", "%s", "a%20b", "{}", "{a,b}", "a://b", "__class__"),
    ("*", "**", "\\*", "?", "[", "[a]", "a*", "(", ")", "!", ";"),
    ("'", '"', "'a'", '"a"', "'a", '""', "a\\", "a\\nb", "a\\ b"),
    ("é", "e\u0301", "ß", "İ", "ı", "ſ", "\u212a", "Σ", "日本", "😀", "\uffff", "ＡＢ", "\ufb01"),
    (_FF, _FF, "a" + _TAIL, _HEAD, _HEAD + "a", "\ufffd"),
)

AWKWARD_WORDS: Final = (*[word for sort in SORTS for word in sort], "a" * 300)

# The words that a parser is likeliest to take for something other than a value.
SYNTAX_WORDS: Final = (
    *("", "", "", "-", "--", "--"),
    *("=", "=a", "a=b", "-1", "true", "false", " "),
)

# These sort differently by code point, byte, UTF-16 unit, case, number, length and path segment.
UNSORTED_WORDS: Final = (
    *("\uffff", "\ue000", "😀", "😀", _FF, _TAIL, "é", "日本"),
    *("a", "B", "_", "10", "9", "a-b", "a/b", "ab", "z", ""),
)

# The words of a group are one word after some normalisation.
TWINS: Final[tuple[tuple[str, ...], ...]] = (
    ("é", "e\u0301", "É", "e"),
    ("fi", "\ufb01", "FI"),
    ("ss", "ß", "SS"),
    ("k", "K", "\u212a"),
    ("1", "01", "+1", "1.0", "١"),
    ("a", "a ", " a", "a\n"),
    ("a", "./a", "a/", "b/../a"),
    ("a/b", "a//b", "a\\b", "a/./b"),
    ("a", "'a'", '"a"', "%61"),
    (_FF, _TAIL, "\ufffd", "?"),
    ("a", "b", "a,b", "a b"),
)

AWKWARD_CHARACTERS: Final = (
    *("=", "=", "-", "-", "/", "/", "\\", "\n", "\n", " ", "\t", "\r", "*", "?", "[", ".", ","),
    *(":", "+", "_", "'", '"', "0", "1", "a", "Z", "é", "ß", "İ", "😀", _FF, _TAIL),
)

# Characters that Unicode's case rules, or its normal forms, take for an ASCII one.
LOOK_ALIKES: Final = {
    "k": "\u212a",
    "K": "\u212a",
    "s": "ſ",
    "S": "ſ",
    "i": "ı",
    "I": "İ",
    "-": "_",
    "_": "-",
    "/": "\\",
    "=": "＝",
    "1": "١",
}


class ValueType(NamedTuple):
    signs: str  # A pattern for the words that suggest this type.
    usual: tuple[str, ...]
    edge: tuple[str, ...]  # The likeliest to break something come first.


SAMPLES: Final = tuple(name for name in FILES if name.startswith("sample."))
NUMBER: Final = ValueType(
    r"int|integer|float|decimal|num|number|n|count|size|width|height|len|length|max|min|limit"
    r"|depth|jobs|port|timeout|seconds|interval|index|offset|indent|columns|precision|ratio",
    ("1", "2", "10", "3", "80"),
    (
        *("0", "-1", "x", "", "1.5", "1000", "nan", "inf", "9" * 20, "1e999", "-100", "256"),
        *("65536", "²", "0.0", "1e-9", "-0.5", "0x10", "2147483648", "1,2", "1-2", "5%", "1k"),
    ),
)
FILE: Final = ValueType(
    r"files?|filenames?|paths?|in|input|infile|src|sources?|config|conf|cfg|rcfile|open|template"
    r"|script|modules?|image|database|db|notebooks?|archive",
    ("sample.txt", "sample.py", "sample.json"),
    (
        *("missing", "folder", "binary.bin", "empty.txt", "", "-", ".", "missing/new.txt"),
        *SAMPLES,
        *("missing.py", "vacant", "sample.txt/x", "a" * 300, "*.txt", "~", "~nobody7", "/dev/null"),
    ),
)
VALUE_TYPES: Final = (
    ValueType(
        r"out|output|outfile|dest|destination|log|logfile", ("new.txt",), ("missing/new.txt", ".")
    ),
    ValueType(
        r"dirs?|directory|directories|folders?|root|outdir",
        ("folder", ".", "vacant"),
        ("missing", "sample.txt", "", "missing/new", "sample.txt/x", "folder/"),
    ),
    FILE,
    NUMBER,
    ValueType(
        r"re|regexp?s?|rgx|patterns?|regular|match|exclude|include|ignore|filter|globs?|grep",
        ("a", ".*", "*.py"),
        (
            *("(", "[", "*", "\\", "", "(?P<", "a{2,1}"),
            *("**", "!", "(a)|b", "\\1", "[z-a]", "(?i", "/**"),
        ),
    ),
    ValueType(
        r"json|yaml|toml|data|loads|config|metadata|context",
        ("{}", '{"a": 1}', "a: 1"),
        ("{", "[]", "null", "1", '"a"', "a:", "[1]", '{"a": null}', "{1: 2}", "- a", "a: [", "*a"),
    ),
    ValueType(
        r"key|keys|define|vars?|variables?|env|options?|params?|settings?|headers?|pairs?|set",
        ("a=1", "a:1", "a=1,b=2"),
        (
            *("a", "a=", "=", "=1", "a=b=c", "a:b:c"),
            *("a=1,b", "a.b=1", "a=1,a=2", ":", "a[=1", "a[0]=1"),
        ),
    ),
    ValueType(
        r"format|fmt|template|strftime",
        ("{}", "%s", "text", "json"),
        ("{", "%", "{a}", "%(a)s", "{0}{1}", "%d", "{:z}", "}", "$", "%s%s", "{a.b}", "{{", "%("),
    ),
    ValueType(
        r"encodings?|charset|codec|encode|decode",
        ("utf-8", "latin-1"),
        ("x", "ascii", "utf-16", "", "hex", "idna", "rot13", "utf-8:x", "undefined"),
    ),
    ValueType(
        r"date|time|datetime|since|until|strptime|fromisoformat|duration|timezone|tz",
        ("2020-01-02", "2020-01-02T03:04:05", "03:04", "1h", "UTC"),
        ("2020-13-45", "0000-00-00", "9999-12-31", "0001-01-01", "25:61", "2020-01-02T03:04+99:00"),
    ),
    ValueType(
        r"urls?|uri|host|hostname|address|proxy|server|endpoint|urlparse|bind",
        ("http://example.invalid/a", "sqlite:///new.db", "example.invalid", "example.invalid:80"),
        ("http://[", "http://", "://", "a:x", "a:99999", "a..b", "file:missing", "http://a:x", "@"),
    ),
    ValueType(
        r"versions?|python", ("3.11", "1.2.3", "3"), ("3.", "1.2.3.4", "0", "a.b", "3.99", ">=")
    ),
    ValueType(
        r"range|lines|slice", ("1-2", "1:2", "1,2"), ("2-1", "0-0", "1-", "-", "1-999", "1:2:3:4")
    ),
    ValueType(r"level|loglevel|verbosity", ("INFO", "debug", "1"), ("x", "99", "-1")),
    ValueType(r"lang|language|locale", ("en", "en_US", "python"), ("xx_YY", "en-", "C", "_")),
    ValueType(r"colou?r|rgb", ("red", "#102030"), ("#", "#12", "#gggggg", "1,2")),
    ValueType(r"delimiter|separator|sep|char", (",", ";"), ("", "ab", "\\t", "\n", '"', "\\")),
    ValueType(
        r"sql|query",
        ("select * from items", "select 1"),
        ("select", "select :a", ";", "drop table a"),
    ),
    ValueType(r"bool|boolean|yn", ("true", "false", "y"), ("2", "", "x")),
    ValueType(
        r"import|import_module|class|plugins?|modules?|callable|extensions?|app",
        ("sample", "json", "sample:area"),
        ("missing", ".", "a.b", "a:b", ":", "json.x", "json:x", ".a", "sample.area"),
    ),
    ValueType(
        r"eval|literal_eval|expr|expression|code|command|cmd|shlex|query",
        ("1", "a", "a b"),
        ("'", "(", "1/0", "a.", " ", "\\", "[0]", "a[", "None", "()"),
    ),
)
ANY: Final = ValueType(
    "",
    ("a", "1", "sample.txt"),
    (
        *("", "x", "0", "-1", "(", "{}", ".", "'", "a=b", "%", "missing/x", ",", "é", " ", "a:b"),
        *("{", "\\", "[]", "a,b", "-", "a=b=c", "*", "binary.bin", "1.5", "a\nb", "a.b", "=", ":"),
        *("9" * 20, "{a}", _FF, "None", "a" * 300, "--", "日本", '"', "a b", "[", "_", "@"),
    ),
)
