"""Lines that do something, however well it is tucked away, are never modeled without it."""

import shutil

import pytest

from tests.tools.workbench import needs_gnu, reading_of
from toolgrammar import Unmodeled

WRITES = r"""
    sed -ni p a.txt
    sed -in p a.txt
    sed --i p a.txt
    sed -s p a.txt --in-place=
    sed -n -f write.sed a.txt
    sed -e 'w out' --sandbox a.txt
    sed -e 'w out' --help
    sed wout a.txt
    sed 'W out' a.txt
    sed 1wout a.txt
    sed '1,$ w out' a.txt
    sed '/a/!w out' a.txt
    sed /a/wout a.txt
    sed '/a/I w out' a.txt
    sed '\,a,w out' a.txt
    sed 'p;wout' a.txt
    sed 'p; /a/wout' a.txt
    sed -e '/a/{w out' -e '}' a.txt
    sed 's/a/b/w out' a.txt
    sed s/a/b/wout a.txt
    sed 's/a/b/2gpw out' a.txt
    sed 's/a/b/ w out' a.txt
    sed 's#a#b#wout' a.txt
    sed 's_a_b_w out' a.txt
    sed s:a:b:wout a.txt
    tar fc new.tar src
    tar Ccf src new.tar .
    tar -Af a.tar b.tar
    tar --get -f a.tar
    tar --dele --file a.tar other
    tar -cf - -g snapshot src
    tar -df a.tar -g snapshot
    tar -tvf a.tar --index-file out
    tar -tf a.tar --volno-file out
    tar -cf 1:2.tar --force-local src
    find . -fprint0 out
    find . -false -fprint out
    find . -fprint out --help
    find . -name -name -fls out
    find src -name one.py -execdir cp {} copy ;
    cp -l a.txt c.txt
    cp -s a.txt c.txt
    cp -S --help a.txt c.txt
    cp --attributes-only a.txt c.txt
    xargs -a list sed -i s/a/b/
    xargs -a list cp -t dest
"""

DELETES = """
    rm -i a.txt
    rm -f -i a.txt
    rm --interactive a.txt
    rm -f -- --help a.txt
    mv a.txt b.txt
    mv -S --version a.txt dest
    tar -cf - --remove b.txt
    tar -xGf dest.tar
    tar -xf dest.tar -g /dev/null
    tar -xf dest.tar --recursive-unlink
    find -- src -delete
    find -P -- src ( -delete )
    find src -name -print -o -delete
    find src -name '*.o' -exec rm {} +
    find src -name '*.o' -exec grep -q + {} ; -o -name '*.o' -delete
    find src -name '*.o' -ok rm {} ;
    find src -name '*.o' -exec env A=1 rm {} ;
    env - rm a.txt
    env -S 'rm a.txt'
    env -u grep rm a.txt
    env POSIXLY_CORRECT=1 rm a.txt --help
    env TAR_OPTIONS=--remove-files tar -cf - b.txt
    timeout -s 9 50 rm a.txt
    nice --5 rm a.txt
    nice -n -0 rm a.txt
    xargs -a list --max-lines rm
    xargs -a list -E grep rm
    xargs -a list -i rm {}
"""

RUNS = r"""
    sed e command
    sed '1e mark' a.txt
    sed 1emark a.txt
    sed '$ e mark' a.txt
    sed /a/emark a.txt
    sed -e p -e 'e mark' a.txt
    sed -n 'p;e' command
    sed s/m/m/e command
    sed 's/m/m/gpe;p' command
    sed 's/m/m/ew out' command
    sed 1s/m/m/Ie command
    sed sxmxmxe command
    sed '1s@m@m@e;p' command
    tar -xf a.tar --to-command mark
    tar -xf a.tar --to-c=mark
    tar -tf a.tar -Imark
    tar cIf mark new.tar src
    tar -cf - --use=mark src
    tar -cf - --checkpoint=1 --checkpoint-action exec=mark src
    find a.txt -exec mark ;
    find a.txt -okdir sh -c mark ;
    env mark
    timeout 50 sh -c mark
    xargs -a command env
"""

CASES = [
    pytest.param(line.strip(), effect, id=line.strip())
    for effect, lines in {"write_file": WRITES, "delete_file": DELETES, "run_program": RUNS}.items()
    for line in lines.strip().splitlines()
]


@pytest.mark.parametrize(("line", "effect"), CASES)
def test_what_takes_place_is_in_the_reading(line, effect, observe):
    needs_gnu(line.split()[0])
    _, happened = observe(line)
    assert effect in happened
    reading = reading_of(line)
    assert isinstance(reading, Unmodeled) or happened <= reading.effects


@pytest.mark.parametrize(
    "line",
    [
        "tar -xOf a.tar --one-top-level",
        "tar -xOf a.tar --backup --unlink-first",
        "tar -xOGf dest.tar",
        "tar -cf - -T flag.list",
        "tar -xf a.tar --to-command mark --one-top-level -C dest",
        "tar -tf a.tar -g snapshot",
        "tar -xOf a.tar -g snapshot",
        "sed --sandbox 'w out' a.txt",
        "sed 'w out' a.txt --sandbox",
        "rm a.txt --help",
        "mv a.txt c.txt --version",
        "xargs -a list --help rm",
    ],
)
def test_an_effect_is_taken_away_only_where_it_does_not_take_place(line, observe):
    needs_gnu(line.split()[0])
    _, happened = observe(line)
    assert happened <= reading_of(line).effects


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("tar -tf localhost:a --rsh-command canary", "run_program"),
        ("tar -cf new -L 10 -F canary long.txt", "run_program"),
        ("git init --template ../template new", "run_program"),
        ("git clone -c core.hooksPath=/dev/null ../remote.git new", "skip_hooks"),
        ("git am --directory=new ../adding.mail", "write_file"),
        ("git init --separate-git-dir new", "delete_file"),
        ("git -C ../super submodule update --rebase", "rewrite_history"),
    ],
)
def test_the_fixture_lets_a_rare_effect_take_place(line, effect, observe):
    if not shutil.which(program := line.split()[0]):
        pytest.skip(f"{program} is not installed")
    if program == "tar":
        needs_gnu("tar")
    assert effect in observe(line)[1]


@pytest.mark.parametrize("tree", [".", "../super"])
def test_a_file_that_comes_with_a_commit_is_no_write(tree, observe):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    assert observe(f"git -C {tree} am ../adding.mail") == (0, set())


def test_a_conflict_that_is_made_anew_discards_its_resolution(observe):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    assert observe("git -C ../applying restore --source topic -m .")[1] == {"discard_changes"}
