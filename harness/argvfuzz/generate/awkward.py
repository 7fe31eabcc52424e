"""Words and characters that parsers tend to get wrong, whatever their grammar."""

from typing import Final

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
        "-x",
        "--x",
        "-h",
        "--help",
        "--no-",
        "-a b",
        "--a b",
        "-a=b",
        "--a=b",
        "-é",
        "--é",
        "-" + _FF,
    ),
    ("=", "==", "=x", "x=", "a=b=c", "a,b", ",", ":", "a:b", "a;b", "a|b", "a#b", "#a", "a@b:c"),
    (" ", "a b", " a", "a ", "a  b", "\t", "a\tb", "\xa0", "a\u200b", "\ufeff", "\x1f", "\x7f"),
    ("\n", "a\n", "\na", "a\nb", "\r", "a\r\n", "\u2028", "\x85", "\x1b[0m"),
    ("0", "007", "00", "+1", "1.0", "1.5", "1e3", "0x10", "1_0", "9" * 20, "٣", "²", "nan"),
    ("-0", "-1", "-5", "-10", "-1.5", "-٣", "−1", "–x", "—x", "－x"),
    (
        "true",
        "false",
        "True",
        "FALSE",
        "yes",
        "no",
        "on",
        "Off",
        "y",
        "N",
        "t",
        "f",
        "null",
        "None",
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
