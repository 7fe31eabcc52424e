"""`toolgrammar.read` and `toolgrammar.parse`. tests/shell compares `read` with real bash."""

import itertools
import pickle
import shlex

import pytest

import toolgrammar
from toolgrammar import Script, Unmodeled
from toolgrammar.reading import Cause
from toolgrammar.shell.cursor import MAX_LENGTH, MAX_NESTING

PUSH = ("git", "push", "-f")


def read(text):
    script = toolgrammar.read(text)
    assert isinstance(script, Script), script
    return script


@pytest.mark.parametrize(
    "text",
    [
        "git push -f",
        "  'git' \"push\" \\-f  # comment",
        "g''it pu\\\nsh \\\n -f\n\n",
        "git push $'\\x2d\\146'",
        "git {push,-f}",
        "git status; git push -f;",
        "git status & git push -f &",
        "git status &&\\\n  git push -f",
        "git status ||\n# comment\ngit push -f",
        "git status |& git push -f",
        "git status # \\\ngit push -f",
        "( (git push -f) ) 2>&1",
        "{ git status; git push -f; } >/dev/null",
        "! time -p git push -f",
        "2>/dev/null git <a push >&2 -f <<<x",
        "grep a <<-EOF; grep b <<'END'\n\ta\n\tEOF\n$(x)\nEND\ngit push -f",
        "LC_ALL=C git push -f",
        "set -euo pipefail; git push -f || exit 1",
        "bash -c 'git push -f'",
        "/bin/bash --login -eo pipefail -c -- \"sh -ec 'git push -f'\" name argument",
        "timeout 5 /usr/bin/env bash -lc 'nice git push -f'",
    ],
)
def test_a_spelling_is_read_completely(text):
    script = read(text)
    assert PUSH in script.argvs
    assert (script.effects, script.complete) == ({"force_push", "network"}, True)


@pytest.mark.parametrize(
    "text",
    [
        "grep $(git push -f)",
        'grep "a `git push -f` b"',
        'grep "$(grep ")" # )\ngit push -f)"',
        "grep a <(git push -f)",
        "grep a < <(git push -f)",
        'grep a <<<"$(git push -f)"',
        "grep a <<EOF\n\"'$(git push -f)'\"\nEOF",
        "grep \"$(grep a <<'EOF'\n)\nEOF\ngit push -f)\"",
        "grep \"$(grep a <<'EOF'\nEOF)\"; git push -f",
        "LANG=$(git push -f)",
        "xargs sh -c 'git push -f'",
        "find . -exec /bin/sh -c 'git push -f' ';'",
    ],
)
def test_a_command_inside_a_word_is_read(text):
    script = read(text)
    assert PUSH in script.argvs
    assert "force_push" in script.effects
    assert not script.complete


UNKNOWN = '* a? [ab] ~ ~/a a=~ a=b:~ $a "$a" $1 $? ${a} ${#a} ${a:-b$c} ${a%.*} {~,a} a{*,b}'
KNOWN = "'*' \\? [ a] ''~ a~ HEAD~1 '$a' \\$a a$ \"$\" @{u}..a@{1} {} {a} {{.a}} '{a,b}' a#b a!"


@pytest.mark.parametrize("word", UNKNOWN.split())
def test_an_unknown_word_makes_the_reading_incomplete(word):
    assert not read(f"rm {word}").complete


@pytest.mark.parametrize("word", KNOWN.split())
def test_a_known_word_has_its_value(word):
    script = read(f"rm {word}")
    assert (script.argvs, script.complete) == ((("rm", *shlex.split(word)),), True)


def test_braces_expand_in_bashs_order():
    assert read("rm {a,b}/{c,'d,'} {,e} {'',f}").argvs[0][1:] == (
        *("a/c", "a/d,", "b/c", "b/d,", "e", "", "f"),
    )


@pytest.mark.parametrize(
    "redirection", [">a", ">> a", "2>a", ">|a", "&>a", "&>>a", "<>a", ">&a", "> 'a'", ">\\\na"]
)
def test_a_redirection_writes(redirection):
    for text in (redirection, f"git status {redirection}", f"bash -c {shlex.quote(redirection)}"):
        script = read(text)
        assert (script.effects, script.writes, script.complete) == ({"write_file"}, ("a",), True)


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("", ""),
        ("git status 2>&1 >/dev/null <a 3<&0 >&-", ""),
        ("git status 1<a >/dev/stdout", "write_file"),
        ("grep a </dev/tcp/host/80", "network"),
        ("git status >/dev/'udp'/host/53", "network"),
        ("./build.sh -x", "run_program"),
        ("timeout 5 /opt/tool", "run_program"),
        ("sh script.sh -c", "run_program"),
        ("git status | sh", "run_program"),
    ],
)
def test_effects(text, effects):
    assert read(text).effects == set(effects.split())


@pytest.mark.parametrize("text", ["echo 'rm a' | bash", "timeout 5 sh x.sh", "sh -c 'sh <x'"])
def test_a_shell_that_reads_its_commands_elsewhere_is_not_complete(text):
    assert not read(text).complete


@pytest.mark.parametrize("variable", ["GIT_SSH_COMMAND=x", "PATH=.", "LC_ALL=C"])
@pytest.mark.parametrize("form", ["{} git fetch", "{}; git fetch", "export {} && git fetch"])
def test_a_variable_is_read_as_env_reads_it(form, variable):
    expected = toolgrammar.parse(["env", variable, "git", "fetch"])
    assert read(form.format(variable)).effects == expected.effects


# `⌁` marks the place.
REFUSED = {
    Cause.SHELL_SYNTAX: [
        *("⌁if true; then rm a; fi", "⌁for a in b; do rm $a; done", "⌁[[ a ]]", "⌁i\\\nf"),
        *("⌁f() { rm a; }", "⌁((a))", "rm ⌁$((a))", "rm ⌁$[a]", 'rm ⌁$"a"', "rm a | ⌁! rm b"),
        *("rm ⌁${!a}", "rm ⌁${a@P}", "rm ⌁${a:=b}", "rm ⌁${a:1}", "rm ⌁${a[0]}", "rm ⌁${a-$(b)}"),
        *("rm ⌁{1..3}", "rm ⌁{a,{b,c}}", "rm ⌁{a},b}", "rm ⌁{$,}a", "rm >⌁{a,}", "rm ⌁@(a)"),
        *("rm ⌁'a", 'rm ⌁"a', "rm $⌁(a", "rm ⌁`rm a", "rm a⌁\\", "rm `rm ⌁\\`a\\``", "⌁(rm a"),
        *("rm a⌁)", "rm a;⌁;", "rm a &&⌁", "⌁{ rm a }", "(rm a) ⌁b", "rm ⌁>", "⌁()", "⌁a[/ ]=1"),
        *("rm a⌁\r\n", "rm a⌁\0", "rm '⌁\x01'", "rm ⌁\udc80", "rm $'⌁\\0'", "rm $'⌁\\u41'"),
        *('rm "⌁$\\\n(a)"', "rm a ⌁&\\\n>b", "rm ⌁{a}>b", "rm ⌁10>b", 'rm "⌁$$(" a ")"'),
        *("rm ⌁>&'$(a)'", "git push ⌁>&--f", "rm ⌁<&a", "rm ⌁>&1-"),
        *("rm ⌁<<A\na", "rm ⌁<<A'B'\nAB", "rm <<A\na⌁\\\nA\nA", "rm <<A $(rm a⌁\n)\nA"),
        *("rm $(rm <<A\nA⌁ )\nA\n)", "rm <<A\n$⌁(rm a\n)\nA"),
    ],
    Cause.SHELL_LIMIT: [
        "#" * MAX_LENGTH + "⌁#",
        "( " * MAX_NESTING + "⌁( rm a",
        "rm ⌁" + "{a,b}" * 20,
        "rm" + " <<A" * 16 + " ⌁<<A",
    ],
    Cause.SHELL_STATE: [
        *("⌁RANDOM='a[$(b)]'", "⌁IFS=a rm b", "⌁A+=b", "export ⌁-f a", "export ⌁$a"),
        *("⌁BASH_CMDS=a", "⌁LC_ALL=zh_TW.BIG5\nrm 中\\;a"),
    ],
    Cause.NO_GRAMMAR: [
        *("⌁no-such-program", "⌁$a", "⌁/usr/*/git", "⌁./git push", "⌁/usr/bin/../bin/git", "⌁~/a"),
        *("⌁/usr/bin/no-such-program", "A=b ⌁./c=d rm a", "A=b ⌁- rm a", "⌁''"),
    ],
    Cause.SHELL_COMMAND: [
        *("rm a; git push ⌁--nope", "A=b git ⌁nope", "git ⌁$a", "timeout 5 ⌁./$a"),
        *("⌁eval a", "⌁exec rm a", "⌁source a", "⌁. a", "⌁alias a=b", "⌁hash -p a b", "⌁trap a 0"),
        *("set ⌁-k", "set -e ⌁-o posix", "printf ⌁-vPATH a", "printf -- ⌁%5n PATH", "wait ⌁-p a"),
        *("test ⌁-v 'a[$(b)]'", "[ ! ⌁-v a ]", "nice printf ⌁-v a b"),
        *("bash -c ⌁'eval a'", 'bash -c ⌁"rm $a"', "bash ⌁-O extglob -c a", "bash ⌁-ic a"),
        *("sh -c ⌁'rm a &>b'", "sh -c ⌁\"rm $'a'\"", "sh -c ⌁'rm {a,b}'", "sh -c ⌁'time rm a'"),
    ],
}


@pytest.mark.parametrize(
    ("cause", "marked"),
    [(cause, marked) for cause, texts in REFUSED.items() for marked in texts],
    ids=lambda value: ascii(value)[:40],
)
def test_all_else_is_unmodeled_at_its_place(cause, marked):
    reading = toolgrammar.read(marked.replace("⌁", ""))
    assert isinstance(reading, Unmodeled)
    assert (reading.cause, reading.index) == (cause, marked.index("⌁"))
    assert reading.reason.isprintable()


def test_shells_inside_one_another_have_a_limit():
    text = "git push -f"
    for _ in range(8):
        text = "sh -c " + text.replace("\\", "\\\\").replace(" ", "\\ ")
    assert PUSH in read(text).argvs
    assert isinstance(toolgrammar.read(f"sh -c '{text}'"), Unmodeled)


def test_no_short_string_raises():
    pieces = [*"\\'\"$`(){}<>&|;#\n ,", "rm ", "<<A", "\nA"]
    for three in itertools.product(pieces, repeat=3):
        text = "".join(three)
        reading = toolgrammar.read(text)
        assert isinstance(reading, Script) or 0 <= reading.index <= len(text)


def test_a_script_is_a_value():
    script = read("/usr/bin/git push -f 2>log")
    assert {script} == {pickle.loads(pickle.dumps(script))}
    assert script.as_dict() == {
        "commands": [{"program": "git", **toolgrammar.parse(PUSH).as_dict()}],
        "effects": ["force_push", "network", "write_file"],
    }
    assert read("rm *").as_dict()["complete"] is False


def test_parse_picks_the_grammar():
    expected = toolgrammar.load("git").parse(PUSH[1:])
    assert toolgrammar.parse(PUSH) == toolgrammar.parse(["/usr/bin/git", *PUSH[1:]]) == expected
    for argv in ([], [""], ["no-such-program"], ["./git", "push"], ["../grammars/git"]):
        assert toolgrammar.parse(argv).cause is Cause.NO_GRAMMAR
    with pytest.raises(TypeError):
        toolgrammar.parse("git push")


def test_bundled_wrappers_find_a_users_grammars(tmp_path, monkeypatch):
    head = "format: 2\nversion: 1\nname: {0}\nprogram: {0}\neffects: {{boom: It goes off}}\n"
    (tmp_path / "any.yaml").write_text(
        head.format("wrap")
        + "shell: {run: {usage: wrap <words>..., any_operand: true,"
        + " operands: {words: {command: whole}}}}"
    )
    (tmp_path / "tool.grammar.yaml").write_text(
        head.format("tool") + "shell: {run: {usage: tool, adds: [boom]}}"
    )
    wrap = toolgrammar.load(tmp_path / "any.yaml")
    assert wrap.parse(["timeout", "5", "wrap", "nice", "tool"]).effects == {"boom"}
    assert toolgrammar.parse(["nice", "tool"], [wrap]).effects == {"boom"}
    assert toolgrammar.read("nice sh -c 'wrap tool'", [wrap]).effects == {"boom"}
    monkeypatch.chdir(tmp_path)  # A guarded command could have written a grammar here.
    assert isinstance(toolgrammar.read("nice tool"), Unmodeled)
