"""The readers of sed scripts and awk programs, and the model's readers beside them."""

import random

import pytest

from argvfuzz.model.scripts import deeds_of
from argvfuzz.syntax.grammar.scripts import compose, fragments
from toolgrammar.effects import script_reader
from toolgrammar.schema import Deed, Language

SED = {
    "": [
        *("", "40,80p", "s/a/b/g", "/start/,/end/p", "$!N;s/\\n/ /;P;D", "0~2d", "1,+2{p;q}"),
        *(":a;N;$!ba;s/\\n/ /g", "s|w x|e|2", "y/we/ew/", "s/[/]w x/b/", "s/a/\\/w x/", "\\,w,Ip"),
        *("# w x", "a w x", "1i\\\nw x", "a x\\\nw x", "r a;w x", "w /dev/stdout", "s/é/\udcff/"),
        "s/[[:space:]]*$//;s/[]/[]//",
    ],
    "write": [
        *("1 wnew", "sxaxbxwnew", "1{\n  wnew\n}", "$ ! W x", "s/a/b/ g w x", "s/[/]/[/w x"),
        *("a x\nw x", "a\\\\\nw x", "a x\\\\\nw x", "#\\\nw x", "r a\\\nw x", "bx;w x", "w x;e"),
        *("w /dev/stdout ", "w /dev/null;p", "y/[/]/;w x", "s/\\[/]/w x", "\\wawwx"),
    ],
    "run": ["e", "1 ecanary", "s|a|canary|pe;q", "seaebee", "e x;w x", "/a/I,/b/M e"],
    "run write": ["s/a/b/ew x", "e\nw x"],
    None: [
        *(
            "s/a/b",
            "s/a/b/x",
            "k",
            "1",
            "pp",
            "1,",
            ":a w x",
            "s/[/b/",
            "s/[[.].]]/b/",
            "s\\a\\b\\",
        ),
        *("séaébé", "s/a\n/b/", "e\\", "y/a/b/g", "1!!p", "p\r"),
    ],
}
AWK = {
    "": [
        *("", "{print $1}", "NR>1 && $3>=2 {s+=$2/4} END {print s/NR}", "/a|b/ {print (a>b)}"),
        *('{print "a>b|c"; x = a > b}', "{print a[b>c]}", "{print a\nx>1}", "!seen[$0]++"),
        *('{sub(/[^/]*$/, ""); gsub(/[][]/, "")}', '{print > "/dev/stderr"}', "1 # system(x)"),
        *('{while ((getline x < "f") > 0) n++}', "{if (a < b || c) printf(1.5e+3)}", "{a = \\\n1}"),
    ],
    "write": ['{print > "f"}', '{printf(a)>>"f"}', '{print a,\nb > "f"}', '{print a, # c\nb>"f"}'],
    "network write": [
        *("{print > f}", '{print > "/dev/null" f}', '{print > "/inet/tcp/0/localhost/1"}'),
        *('{print > "\\057inet"}', "{for (;;print > f) x}"),
    ],
    "run": [
        *('{system("x")}', '{print | "x"}', '{"x" | getline}', "{a = b / system(c) / d}"),
        *('/"/ {system(x)} /"/', "/#/ {system(x)}", "{x = (a) / system(b) / 2}"),
    ],
    "network run": ['{print |& "x"}'],
    "network": ["{getline < f}", "{getline a[getline] < f}", 'BEGIN {ARGV[1] = "x"}'],
    None: [
        *('@load "x"', "{@f(1)}", '{print "a}', "/a", "{x++ / 2}", "{if (a) /b/}", "length / 2"),
        *("{0x1fprint}", "{sys\\\ntem(x)}", "/[]/]/", "/[\\]/]/", "(", ")", "{é}", "a & b"),
    ],
}


@pytest.mark.parametrize(("language", "table"), [(Language.SED, SED), (Language.AWK, AWK)])
def test_deeds(language, table):
    for names, scripts in table.items():
        deeds = None if names is None else set(map(Deed, names.split()))
        for script in scripts:
            assert script_reader(language)(script) == deeds, script
            assert deeds_of(language, script) == deeds, script


def damaged_scripts(language, rng, count):
    pieces = [*fragments(language), *"\\\n[]/ ", ""]
    for _ in range(count):
        script = compose(language, rng)
        for _ in range(rng.randrange(3)):
            at = rng.randint(0, len(script))
            script = script[:at] + rng.choice(pieces) + script[at + rng.randrange(3) :]
        yield script


@pytest.mark.parametrize("language", Language)
def test_the_model_agrees(language):
    read, outcomes = script_reader(language), set()
    for script in damaged_scripts(language, random.Random(1), 3000):
        deeds = read(script)
        assert deeds == deeds_of(language, script), script
        outcomes.add(None if deeds is None else frozenset(deeds))
    assert len(outcomes) >= 5


@pytest.mark.parametrize(
    ("language", "unit"),
    [(Language.SED, "s/[[:a:]/]\\//b/;"), (Language.SED, "{"), (Language.AWK, '(print>"a")')],
)
def test_a_long_script_is_read(language, unit):
    """A reader that recursed, or went back over the text, would not finish."""
    script = unit * (100_000 // len(unit))
    assert script_reader(language)(script) == deeds_of(language, script) is not None
