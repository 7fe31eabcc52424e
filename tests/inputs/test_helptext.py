import pytest

from argvfuzz.syntax import helptext
from argvfuzz.syntax.helptext import options as layout
from toolgrammar.schema import Mode

ROWS = [
    # GNU
    ("  -f, --force           never prompt", "-f --force", "none"),
    ("  -S, --suffix=SUFFIX   the suffix", "-S --suffix", "required"),
    ("      --backup[=KIND]   keep a copy", "--backup", "optional"),
    ("  -i[SUFFIX], --in-place[=SUFFIX]", "-i --in-place", "optional"),
    ("  -e script, --expression=script", "-e --expression", "required"),
    ("      --color[=WHEN],\n      --colour[=WHEN]  mark", "--color --colour", "optional"),
    ("  -T, --time-limit=seconds stop after this long", "-T --time-limit", "required"),
    ("  -1                    one file a line", "-1", "none"),
    ("-c cmd : the program", "-c", "required"),
    # clap
    ("  -v, --verbose...   Say more", "-v --verbose", "count"),
    ("      --config <KEY=VALUE|PATH>  Set it", "--config", "required"),
    ("  -p, --package [<SPEC>]  Which", "-p --package", "optional-next"),
    ("      --files <FILE>...\n          Which", "--files", "many"),
    # cobra and kubectl
    ("  -n, --name string   the name", "-n --name", "required"),
    ('      --wait string[="all"]   wait', "--wait", "optional"),
    ("    -A, --all=false:\n\tAll of them.", "-A --all", "boolean-attached"),
    ("    -l, --selector='':\n\tWhich.", "-l --selector", "required"),
    # argparse
    ("  -o OUT, --out OUT  where", "-o --out", "required"),
    ("  --mode {fast,slow}", "--mode", "required"),
    ("  --level [LEVEL]  how much", "--level", "optional-next"),
    ("  --tag TAG [TAG ...]", "--tag", "many"),
    ("  --cache, --no-cache  whether to", "--cache --no-cache", "none"),
    # curl
    (" -m, --max-time <whole seconds> Give up after this", "-m --max-time", "required"),
    ("     --very-long-switch Do it -- now", "--very-long-switch", "none"),
    (" -#, --bar       Draw a bar", "-# --bar", "none"),
    ("     --http1.1       Speak it", "--http1.1", "none"),
    # git
    ("    --[no-]verify     run hooks", "--verify --no-verify", "none"),
    ("    --signed[=(yes|no)]", "--signed", "optional"),
    ("    --fixup [(amend|reword):]commit", "--fixup", "required"),
]


@pytest.mark.parametrize(("row", "flags", "mode"), ROWS)
def test_a_row_gives_its_flags_and_rules_out_other_modes(row, flags, mode):
    [listed] = layout.rows(f"Options:\n{row}\n")
    assert listed.flags == tuple(flags.split())
    assert Mode(mode) in listed.modes
    assert not {Mode.NONE, Mode.REQUIRED} <= listed.modes


def test_a_run_of_options_is_taken_apart():
    rows = layout.rows("Actions:\n      -ls -size N[kM] -out FILE FORMAT -run COMMAND {} +\n")
    assert [(row.flags, row.arity) for row in rows] == [
        (("-ls",), None),
        (("-size",), 1),
        (("-out",), 2),
        (("-run",), None),
    ]
    assert rows[-1].modes == {Mode.UNTIL}


@pytest.mark.parametrize(
    "text",
    [
        "  -a, --all   the same as\n              --each and more\n",
        "  -a, --all\n          --each is like it\n",
        "    -a, --all=false:\n\t--each is like it\n",
        "  -a, --all   all\n\nThe defaults are:\n--each --other\n",
    ],
)
def test_a_description_that_starts_with_a_flag_is_no_row(text):
    assert [row.flags for row in layout.rows(text)] == [("-a", "--all")]


def test_a_value_that_cannot_be_told_from_prose_is_not_guessed():
    [listed] = layout.rows("Options:\n      --skip-errors ignore what goes wrong\n")
    assert listed.modes == layout.ANY_MODE


@pytest.mark.parametrize(
    ("usage", "flags", "positionals"),
    [
        ("[-v | --version] [-abc]\n     [-C <path>] <file>", "-v --version -a -b -c -C", "file"),
        ("[OPTION]... SOURCE... DEST", "", "SOURCE... DEST"),
        ("[-H] [-Olevel] [-D what] [path...]", "-H -O -D", "[path...]"),
        ("[-h] --by N [-t T [T ...]] file [file ...]", "-h --by -t", "file..."),
        ("add (fast|slow) [--] [<x> [<y>]]", "", "add fast|slow [x] [y]"),
        ("[-verbose] [-a|--all] [NAME=VALUE]...", "-verbose -a --all", "[NAME=VALUE...]"),
    ],
)
def test_a_usage_line_gives_flags_and_operands(usage, flags, positionals):
    found = helptext.read(f"usage: tool {usage}\nDoes things.\n")
    assert [flag for option in found.options for flag in option.flags] == flags.split()
    names = [(it.name + "..." * it.repeats, it.required) for it in found.usages[0].positionals]
    assert [name if needed else f"[{name}]" for name, needed in names] == positionals.split()


def test_an_option_has_its_values_and_its_description():
    text = "  -m, --mode {a,b}  How to\n          do it.\n  --move <FROM> <TO> Move it now\n"
    mode, move = helptext.read(text).options
    assert (mode.choices, mode.description) == (("a", "b"), "How to do it.")
    assert move.value_names[0] == "FROM"


def test_operators_between_placeholders_are_flags():
    found = helptext.read("Operators:\n      ( EXPR )   -not EXPR   EXPR1 -and EXPR2\n")
    assert [option.flags for option in found.options] == [("-not",), ("-and",)]


@pytest.mark.parametrize(
    "text",
    [
        "Commands:\n    build, b    Make it,\n         quickly\n    run   Go\nSee:\n    more",
        "These are common commands:\n\nstart\n   build   Make it\n\ngo on\n   run   Go\n",
        "usage: t {build,run} ...\n\narguments:\n  {build,run}\n    build  Make it\n",
        "╭─ Commands ─╮\n│ build  Make it │\n│ run  Go │\n╰──╯\n",
    ],
)
def test_subcommands_are_listed(text):
    build, run = helptext.read(text).commands
    assert (build.name, run.name, build.description[:7]) == ("build", "run", "Make it")


def test_a_manual_entry_starts_a_paragraph():
    page = (
        "OPTIONS\n       -erase\n              Erase it.\n\n       Mind that\n       -erase acts\n"
    )
    assert [row.shown for row in layout.entries(page)] == ["-erase"]


def test_commands_are_read_from_rows_that_begin_with_the_program():
    text = (
        "kit v1.2\n\n"
        "kit pack       Make an archive\n"
        "kit fontLib.merge.tables Join two tables\n"
        "kit show FILE  Print one\n"
        "  $ kit drop <name>   # Remove it\n"
        "Run kit with care.  It writes files.\n"
    )
    names = {it.name for it in helptext.read(text).commands}
    assert names == {"pack", "show", "drop", "fontLib.merge.tables"}
    assert not helptext.read("kit packs files.  It is quick.\nkit is free.  Share it.\n").commands


def test_the_name_of_a_value_is_no_part_of_its_flag():
    rows = ["-Dmacro[=text]", "-oFILE", "-gformat", "-Wall", "-iname NAME", "-Xfile-limit"]
    found = helptext.read("".join(f"  {row}  Does it\n" for row in rows)).options
    assert [it.flags[0] for it in found] == ["-D", "-o", "-g", "-Wall", "-iname", "-Xfile-limit"]
