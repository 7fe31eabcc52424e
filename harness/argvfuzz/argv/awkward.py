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

AWKWARD_WORDS: Final = (
    *("", "", "", "-", "-", "--", "--", "---", "=", "==", "-=", "--=", "--=x", "=x", "x=", "a=b=c"),
    *(" ", "a b", " a", "a ", "\t", "\n", "a\n", "\na", "a\nb", "\r", "a,b", ",", ":", "a:b", "@a"),
    *("0", "-0", "-1", "-5", "+1", "007", "1.5", "-1.5", "1e3", "0x10", "1_0", "9" * 20, "٣", "²"),
    *("true", "false", "True", "FALSE", "yes", "no", "on", "Off", "y", "N", "t", "f", "null"),
    *(".", "..", "/", "../a", "a/", "/a", "a//b", ".a", "~", "\\", "a\\b", "C:\\a", "+", "+a"),
    *("*", "**", "\\*", "?", "[", "[a]", "a*", "(", ")", "!", ";", "{}", "$a", "%s", "'", '"'),
    *("'a'", '"a"', "#a", "-x", "--x", "-h", "--help", "--no-", "-a b", "–x", "—x", "−1"),
    *("é", "e\u0301", "ß", "İ", "ı", "ſ", "\u212a", "Σ", "日本", "😀", "\uffff", "\ufeff", "\xa0"),
    *(_FF, "a" + _TAIL, _HEAD, "-" + _FF, "-é", "--é", "\x1b[0m", "\x7f", "a" * 300),
    *("a%20b", "a\\nb", "${a}", "~/a", "a/../b", "a://b", "a@b:c", "a#b", "a;b", "a|b", "{a,b}"),
    *("a\r\n", "a  b", "a\tb", "\u2028", "\x85", "\x1f", "a\u200b", "\ufffd", "－x", "ＡＢ", "a\\"),
    *("1.0", "nan", "None", "__class__", "a.", "a--b", "a-", "-a=b", "--a=b", "--a b", "+-", "'a"),
)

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
