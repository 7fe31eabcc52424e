"""Each rule that a grammar must keep, broken alone, gives one error that names its place."""

import pytest

from tests.parser.files import HEAD, action, option, problems, write
from toolgrammar import load

GLOBALS = "global: {options: {g: {flag: -g, anywhere: true}, l: {flag: -l}}}\n"
WITH_GLOBALS = "t [global options] go [options]"
VALUED = "flag: -o, value: required, "

TOP_LEVEL = [
    ("format: 2", "format: 5\nunknown: 1", "1: format must be from 1 to 4"),
    ("format: 2", 'format: "2"', '1: format must be an integer from 1 to 4, but is the string "2"'),
    ("format: 2", "unknown: 1", "1: format is required"),
    ("version: 1", "version: 0", "2: version must be from 1 to 4294967295"),
    ("version: 1", "version: 4294967296", "2: version must be from"),
    ("version: 1", "version: true", "2: version must be an integer"),
    ("version: 1", "version: 1.0", "2: version must be an integer"),
    ("name: t", "name: a-b", '3: name has the name "a-b", which is not an identifier'),
    ("name: t", "name: like", "reserved word"),
    ("name: t", "name:", "3: name must be a string, but is empty"),
    ("name: t\n", "", "name is required"),
    ("program: t", "program: bin/t", "4: program is"),
    ("program: t", "program: a b", "4: program is"),
    ("program: t", "program: ''", "4: program is"),
    ("a: A", "é: A", "5: effects.é has the name"),
    ("a: A", "a: [A]", "5: effects.a must be a string, but is a list"),
    ("effects", "efects", '5: efects is not a known key. Did you mean "effects"?'),
]

USAGES = [
    ("u go", 'begins with "u"'),
    ("t[options]", "begins with"),
    ("t a|b", 'has "|"'),
    ("t go [<x>", 'a "[" without'),
    ("t go <x>]", 'a "]" without'),
    ("t go -v", "Declare a flag under options"),
    ("t go <x> ...", "The dots go directly after"),
    ("t go FILE", "not a command word"),
    ("t go <a><b>", "not a command word"),
    ("t go <if>", 'slot named "if"'),
    ("t [go]", "in brackets"),
    ("t [options] go", "after [options]"),
    ("t <x> go", "after [options], a slot"),
    ("t go [global options]", "[global options] after"),
    ("t go [+<c>]", "directly after the program"),
    ("t [[+<c>]] go", "directly after the program"),
    ("t go -- <x> [--]", 'second "--"'),
    ("t go <x> <x>", "another slot or option"),
    ("t [+<x>] go <x>", "another slot or option"),
    ("t go <cwd>", "reserved"),
    ("t go <__x>", "reserved"),
    ("t [+<c>] +go", "read as a toolchain"),
    ("t go " + "[" * 5000, "brackets deeper than the limit of 64"),
    ("t go " + "[" * 100_000, "limit of 10,000 characters"),
    ("t" + " go" * 65, "more command words than the limit"),
]

BOTH_FORMATS = [
    ("shell: {unmodeled: {usage: t}}", "shell.unmodeled can't be an action"),
    ("shell: {go: {}}", "shell.go.usage is required"),
    ("shell: {go: x}", "shell.go must be a mapping"),
    ("shell: {a: {usage: t}, b: {usage: t <x>}}", "b.usage has no command word, like shell.a"),
    (action("adds: [aa]"), 'names "aa", which is not under effects. Did you mean "a"?'),
    (action("adds: a"), "go.adds must be a list"),
    (action("aliases: [go]"), 'aliases spells "go", like shell.go'),
    (action("aliases: ['']"), "not command words"),
    (action("aliases: [a -b]"), "not command words"),
    (action(f"aliases: [{'go ' * 65}]"), "more words than the limit"),
    (action("options_first: 1"), "must be true or false"),
    (action("options_first: 'true'"), "must be true or false"),
    (action("options_first: true", "t go [--] <x>"), 'can\'t go with a "--"'),
    (GLOBALS + action("options_first: true", WITH_GLOBALS), "g is an anywhere option"),
    (action("options: {o: {flag: -o}}", "t go"), "lacks [options]"),
    (action("options: {x: {flag: -o}}"), "another slot or option"),
    (action("options: {args: {flag: -o}}"), "options.args has a name that is reserved"),
    (action("options: {o: {flag: -o}, p: {flag: -o}}"), 'p.flag has "-o", which o has already'),
    (option(""), "o.flag is required"),
    (option("flag: []"), "at least one flag"),
    (option("flag: [-o, -o]"), "has already"),
    (option("flag: [[-o]]"), "o.flag[0] must be a string"),
    (option("flag: o"), "not a flag"),
    (option("flag: --"), "not a flag"),
    (option("flag: --a=b"), "not a flag"),
    (option("flag: -name"), "needs syntax.single_dash"),
    (option("flag: -o, value: requried, like: x"), 'Did you mean "required"?'),
    (option("flag: -o, repeated: true"), "o.repeated needs an option that takes a value"),
    (option("flag: -o, value: boolean, like: x"), "o.like needs an option that takes a value"),
    (option("flag: -o, when: [{like: x}]"), "o.when needs an option that takes a value"),
    (option("flag: -o, anywhere: true"), "for global options only"),
    (option("flag: -o, overrides: true"), "needs [global options]"),
    (option(VALUED + "case: sensitive"), "o.case has no pattern"),
    (option(VALUED + "not_like: x, removes: [a]"), "o.removes can't go with not_like"),
    (option(VALUED + "not_like: 'x*'"), "no wildcard"),
    (option(VALUED + "when: [{adds: [a]}]"), "o.when[0] needs a condition"),
    (option(VALUED + "when: {like: x}"), "o.when must be a list"),
    (option(VALUED + "when: [{not_like: x, unmodeled: true}]"), "other than not_like"),
    (option(VALUED + "when: [{like: x, unmodeled: true, adds: [a]}]"), "can't go with adds"),
    ("global: {options: {g: {flag: -g, overrides: true}}}", "an action's options only"),
    ("global: {options: {cwd: {flag: -g}}}\n" + action("", WITH_GLOBALS), "reserved"),
    (GLOBALS + action("options: {l: {flag: -o}}", WITH_GLOBALS), "name of a global option"),
    (GLOBALS + action("options: {o: {flag: -g}}", WITH_GLOBALS), "global.options.g"),
    (GLOBALS + action("options: {o: {flag: -l}}", "t [global options] [options]"), "options.l"),
    (GLOBALS + action("options: {l: {flag: -l, overrides: true}}", WITH_GLOBALS), "an anywhere"),
    (GLOBALS + action("options: {g: {flag: -h, overrides: true}}", WITH_GLOBALS), "same flag"),
    (action("operands: {paht: {}}", "t go <path>"), 'not a slot of the usage. Did you mean "path"'),
    (action("operands: {x: {rest: true}}", "t go <x>"), "x.rest needs"),
    (action("operands: {x: {rest: true}}", "t go <w> <x>..."), "x.rest needs"),
    (action("operands: {x: {rest: true}}", "t go -- <x>..."), "x.rest needs"),
    (action("operands: {c: {rest: true}}", "t [+<c>] go"), "toolchain selector"),
    (action("operands: {c: {when: [{like: +x}]}}", "t [+<c>] go"), 'the value has no "+"'),
]

FORMAT_2 = [
    ("syntax: {negation: switch}", 'Did you mean "switches"?'),
    ("syntax: {dashless: true}\n" + action(), "syntax.dashless needs"),
    ("syntax: {dashless: true, single_dash: true}\n" + action("", "t"), "syntax.dashless needs"),
    (action("syntax: {single_dash: true}"), "belongs in the top level"),
    (action("any_operand: true"), "any_operand needs a bare action"),
    ("shell: {a: {usage: t, any_operand: true}, b: {usage: t b}}", "the grammar's only one"),
    (action("unmodeled: -o, options: {o: {flag: -o}}"), 'unmodeled has "-o", which is a flag of o'),
    (action("unmodeled: [o]"), "not a flag"),
    (option("flag: -o, negation: -o"), "o.negation has"),
    (GLOBALS + action("options: {o: {flag: -o, negation: -g}}", WITH_GLOBALS), "global.options.g"),
    (option("flag: -o, cancels: [o]"), "itself"),
    (option("flag: -o, cancels: [x]"), "not an option of this table"),
    (option("flag: -o, value: count, repeated: true"), "this is a switch"),
    (option("flag: -o, numeric: true"), "o.numeric needs one value"),
    (option(VALUED + "numeric: true, arity: 2"), "o.numeric needs one value"),
    (
        "global: {options: {g: {flag: -g, value: required, numeric: true, anywhere: true}}}\n"
        + action(f"options: {{o: {{{VALUED} numeric: true}}}}", WITH_GLOBALS),
        "set on g as well",
    ),
    (option(VALUED + "arity: 17"), "from 1 to 16"),
    (option("flag: -o, value: many, arity: 2"), "o.arity needs value: required"),
    (option("flag: -o, value: until"), "o.until needs terminators"),
    (option("flag: -o, value: until, until: ' '"), "o.until needs terminators"),
    (option(VALUED + "until: x"), "o.until needs value: until"),
    (option(VALUED + "command: whole"), "o.command needs value: until"),
    ("global: {options: {g: {flag: -g, value: until, until: x, command: whole}}}", "action's"),
    (option("flag: -o, when: [{with: [y]}]"), "not a field here"),
    (option("flag: -o, when: [{without: [o]}]"), "itself"),
    (action("operands: {x: {unless: [x]}}"), "not an option of this action"),
    (action("operands: {x: {command: whole}}", "t go <x>"), "needs a variadic slot"),
    (action("operands: {x: {while: a}}", "t go <x>..."), "x.while needs"),
    (action("operands: {x: {while: a}}", "t go <w> [<x>...]"), "x.while needs"),
    (action("operands: {x: {while: a}}", "t go [<x>...] [--]"), "x.while needs"),
]

NEWER = [
    "describes: t 1.0",
    "syntax: {}",
    "global: {unmodeled: -x}",
    action("any_operand: false"),
    option("flag: -o, value: count"),
    option("flag: -o, value: boolean-attached"),
    option("flag: -o, negation: -O"),
    option(VALUED + "arity: 2"),
    option(VALUED + "when: [{like: a, with: [x]}]"),
    action("operands: {x: {command: whole}}"),
]

FORMAT_3 = [
    (option("flag: -o, dashed: true"), "o.dashed needs an option that takes a value"),
    (option("flag: -o, script: sed"), "o.script needs an option that takes a value"),
    (option(VALUED + "script: perl"), "not one of sed, awk"),
    (option(VALUED + "when: [{does: run}]"), "needs the key script"),
    (option(VALUED + "script: sed, when: [{does: run, like: x}]"), "does can't go with like"),
    (option(VALUED + "not_like: 'x*', removes: [a]"), "o.removes can't go with not_like"),
    (option(VALUED + "when: [{like: x, except_in: [go]}]"), "is for global options only"),
    ("global: {options: {g: {flag: -g, when: [{except_in: [og]}]}}}\n" + action(), "not an action"),
    (action("verbatim: true, options: {o: {flag: -o}}"), "verbatim can't go with options"),
    (action("verbatim: true", "t go [--] <x>"), "verbatim can't go with"),
    (action("operands: {c: {dashed: false}}", "t [+<c>] go"), "toolchain selector"),
]

NEWEST = [
    "syntax: {attached: long}",
    "global: {syntax: {clusters: false}}",
    action("syntax: {dashed: false}"),
    action("verbatim: true"),
    action("operands: {x: {script: awk}}"),
    option(VALUED + "dashed: false"),
    option(VALUED + "not_like: 'x*'"),
    action("options: {o: {flag: -o, when: [{with: [p=x]}]}, p: {flag: -p, value: required}}"),
    "global: {options: {g: {flag: -g, when: [{with: [h], except_in: []}]}, h: {flag: -h}}}",
]

LEGAL = [
    "",
    action("", "t [global options] [global options] [] 2 getItem [options] [options] []"),
    action("", "t +run [[--] <x>...]"),
    option("flag: [-=, -1, -é, ---], like: [], repeated: false"),
    option(VALUED + "not_like: '\\*'"),
    GLOBALS + action("options: {o: {flag: -l}}", WITH_GLOBALS),
    GLOBALS + action("options: {g: {flag: -g}}"),
    "global: {options: {cwd: {flag: -g}}}\n" + action(),
]


@pytest.mark.parametrize(("old", "new", "expected"), TOP_LEVEL)
def test_top_level(tmp_path, old, new, expected):
    path = tmp_path / "t.yaml"
    path.write_text(HEAD.format(2).replace(old, new), encoding="utf-8")
    [problem] = problems(path)
    assert expected in problem


@pytest.mark.parametrize(("usage", "expected"), USAGES, ids=lambda text: text[:30])
def test_usage_line(tmp_path, usage, expected):
    [problem] = problems(write(tmp_path, action("", usage)))
    assert problem.startswith("6: shell.go.usage ")
    assert expected in problem


@pytest.mark.parametrize(
    ("format", "body", "expected"),
    [(1, *row) for row in BOTH_FORMATS]
    + [(2, *row) for row in BOTH_FORMATS + FORMAT_2]
    + [(3, *row) for row in FORMAT_3],
)
def test_broken_rule(tmp_path, format, body, expected):
    [problem] = problems(write(tmp_path, body, format))
    assert expected in problem


@pytest.mark.parametrize("body", NEWER)
def test_format_1_refuses_what_format_2_adds(tmp_path, body):
    [problem] = problems(write(tmp_path, body, 1))
    assert "needs format 2" in problem
    assert load(write(tmp_path, body, 2)).schema.format == 2


@pytest.mark.parametrize("body", LEGAL)
def test_legal_oddity(tmp_path, body):
    assert load(write(tmp_path, body, 1)).name == "t"


def test_every_error_is_reported_in_order_with_its_line(tmp_path):
    body = """\
shell:
  go:
    usage: t go | stop
    options:
      o:
        flags: -o
        adds:
          - a
          - bb
    usage: t
"""
    assert [problem.split()[:2] for problem in problems(write(tmp_path, body))] == [
        ["8:", "shell.go.usage"],
        ["10:", "shell.go.options.o.flag"],
        ["11:", "shell.go.options.o.flags"],
        ["14:", "shell.go.options.o.adds"],
        ["15:", "shell.go.usage"],
    ]


@pytest.mark.parametrize("body", NEWEST)
def test_what_format_3_adds_is_an_error_before_it(tmp_path, body):
    load(write(tmp_path, body, 3))
    [problem] = problems(write(tmp_path, body, 2))
    assert "format 3" in problem


@pytest.mark.parametrize(
    "body",
    [
        "state: {s: []}\n" + action(),
        "reads: [stdin]\n" + action(),
        "versions: true\n" + action(),
        action("files: [x]"),
        option("flag: -o, reads: [stdin]"),
        option("flag: -o, when: [{with: [x], ignores: [stdin]}]"),
        action("operands: {x: {first: a}}"),
        action("options: {o: {flag: -o}}, operands: {x: {needs: [o]}}"),
    ],
)
def test_what_format_4_adds_is_an_error_before_it(tmp_path, body):
    load(write(tmp_path, body, 4))
    [problem] = problems(write(tmp_path, body, 3))
    assert "needs format 4" in problem


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("state: {stdin: []}\n" + action(), "state.stdin is built in"),
        ("state: {books: []}\n" + action("reads: [book]"), 'Did you mean "books"?'),
        (action("stores: [stdin]"), 'names "stdin", which is not under state'),
        (option("flag: -o, files: [y]"), 'names "y", which is not a field here'),
        (action("operands: {x: {needs: [x]}}"), "not an option of this action"),
        (action("operands: {x: {first: a}}", "t go <x>"), "needs an optional first slot"),
    ],
)
def test_broken_rule_of_format_4(tmp_path, body, expected):
    [problem] = problems(write(tmp_path, body, 4))
    assert expected in problem
