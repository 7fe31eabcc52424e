"""`argvfuzz draft`, on tools that the tests write."""

import os

import pytest

import toolgrammar
from argvfuzz.errors import UserError
from argvfuzz.toolhelp.comparison import compare
from argvfuzz.toolhelp.drafting import draft_from_help
from tests.project import needs_atheris, needs_sandbox

pytestmark = needs_sandbox

PILE = """\
#!/bin/sh
case "$*" in
--help) cat <<'E'
Usage: pile [OPTIONS] COMMAND

Options:
  -s, --store DIR  Where

Commands:
  put, p  Put an item
  each    Run something
  secret  Has no help
E
;;
"put --help") cat <<'E'
Usage: pile put [OPTIONS] NAME [FILE]...
  -c, --check, --check=diagnose-first  check
  -C, --check=quiet, --check=silent  check quietly
  -F, --classify[=WHEN]  mark
      --store DIR  another
      --in  a reserved name
      --tags <TAG>...  one or several
E
;;
"each --help") echo 'Usage: pile each COMMAND [ARG]...' ;;
esac
"""
KEEP = """\
#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
  --help) printf 'Usage: keep [OPTION]...\\n  -o FILE  log\\n  -q  quiet\\n'; exit ;;
  -o) : >"$2"; shift ;;
  esac
  shift
done
"""
ZIP = """\
#!/bin/sh
case $1 in
--version|--versio) echo zip 1.0 ;;
--help) [ "$2" = all ] || exec echo "Try 'zip --help <short|all>'"; cat <<'E'
Usage: zip [OPTION]... [FILE]
  -o,  --output=FILE   where
       --level=N       how hard
  -w, w  wide
  -p  to a pipe             -l  list
  -q  quiet                 -qq quieter
E
;;
esac
"""
NEST = """\
#!/bin/sh
[ "$1" = --help ] && printf 'Commands:\\n  get  Get it\\n  put  Put it\\n\\n'
printf 'Usage: nest %s [options]\\n\\nOptions:\\n  --log FILE  log\\n' "${1#--help}"
"""


@pytest.fixture
def install(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.folder / "bin"), prepend=os.pathsep)
    return lambda name, script: project.write(f"bin/{name}", script).chmod(0o755)


def test_a_draft_reads_what_the_help_says_plainly_and_nothing_else(project, install):
    install("pile", PILE)
    text = str(draft_from_help("pile"))
    grammar = toolgrammar.load(project.write("pile.grammar.yaml", text))
    reading = grammar.parse(["-s", "x", "p", "-cF", "--check=quiet", "--store", "y", "n", "f"])
    assert (reading.action, reading.fields["name"], reading.fields["file"]) == ("put", "n", ("f",))
    for line in ("put --tags a n", "each ls", "secret", "put"):
        assert grammar.parse(line.split()).action == "unmodeled"
    assert "for want of a help: secret" in text
    assert compare(grammar).differences == []


def test_a_tool_without_a_help_is_refused(install):
    install("mute", "#!/bin/sh\nexit 3\n")
    with pytest.raises(UserError, match="no option and no command"):
        draft_from_help("mute")


@needs_atheris
def test_a_draft_has_the_effects_that_were_seen_and_their_lines(project, install):
    install("keep", KEEP)
    assert project.run("draft", "keep", "--out=keep.grammar.yaml", "--time=6").returncode == 0
    file = project.folder / "keep.grammar.yaml"
    assert "# write_file was seen with: keep -o " in file.read_text()
    effects = [toolgrammar.load(file).parse(it).effects for it in (["-o", "x"], ["-q"])]
    assert effects == [{"write_file"}, set()]
    assert project.run("draft", "keep", "--out=keep.grammar.yaml").returncode == 2


def test_check_suggests_any_operand(project):
    text = "format: 1\nversion: 1\nname: t\nprogram: t\nshell: {run: {usage: t <file>}}"
    assert "any_operand: true" in project.run("check", project.write("t.yaml", text)).stdout
    assert "any_operand" not in project.run("check", "rm", "git").stdout


def drafted(project, name):
    return toolgrammar.load(project.write(f"{name}.grammar.yaml", str(draft_from_help(name))))


def test_a_draft_reads_further_pages_and_columns_and_asks_how_flags_are_read(install, project):
    install("zip", ZIP)
    grammar = drafted(project, "zip")
    assert grammar.parse(["--out=a", "-plqq"]).fields == {
        "output": "a",
        "p": True,
        "l": True,
        "q": True,
    }
    assert grammar.parse(["-w", "--level", "1"]).fields == {"w": True, "level": "1"}
    assert isinstance(grammar.parse(["a", "-p"]), toolgrammar.Unmodeled)


def test_an_option_that_every_command_lists_is_one_global_option(install, project):
    install("nest", NEST)
    grammar = drafted(project, "nest")
    assert grammar.parse(["get", "--log", "a"]) == grammar.parse(["--log", "a", "get"])
