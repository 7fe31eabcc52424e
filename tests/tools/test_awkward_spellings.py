"""Ordinary lines in awkward spellings: nine in ten are read with exactly the effects they have."""

import pytest

from tests.tools.workbench import needs_gnu, reading_of
from toolgrammar import Action

LINES = {
    "sed": r"""
        sed -n 2p a.txt
        sed -ne '$p' a.txt
        sed --quiet --expr=1p a.txt
        sed -i.bak s/a/b/ a.txt
        sed -Ei 's/(a)/\1\1/g' a.txt b.txt
        sed s/a/b/ a.txt -i
        sed --in-pl s/a/b/ a.txt
        sed --in-place=.orig -e s/a/b/ -e 1d a.txt
        sed -i -- s/a/b/ -dash
        sed -sn '1p' a.txt weekly
        sed -e p weekly
        sed 's/hello/world/' a.txt
        sed 's/new /old /' a.txt
        sed '/^e/d' a.txt
        sed -n '/hello/,/error/p' a.txt
        sed 's|/usr/bin|/opt/bin|g' a.txt
        sed 's/^ *//;s/ *$//' a.txt
        sed -n '/new/{p;q}' a.txt
        sed -i '1i # header' a.txt
        sed -i '/new/a the next line' a.txt
        sed -z 's/\n/,/g' a.txt
        sed y/abc/xyz/ a.txt
        sed '$!N;s/\n/ /' a.txt
        sed -l 20 -n l a.txt
        sed -n '/new/w out' a.txt
        sed 's/.*/mark/e' b.txt
    """,
    "tar": """
        tar xzf a.tgz
        tar zxvf a.tgz -C dest
        tar cfC new.tar src .
        tar -czvf new.tgz --exclude '*.o' src
        tar --create --file new.tar src
        tar --cre --file=new.tar --dir src one.py
        tar -cfnew.tar src
        tar -c src -f new.tar
        tar -cf - src
        tar cf - src
        tar tvf a.tar
        tar -tvvzf a.tgz
        tar -f a.tar --list --wildcards 'pkg/*'
        tar -xOf a.tar other
        tar xf a.tar --to-stdout
        tar -xf a.tar --strip-components 1 -C dest
        tar -xf a.tar --strip=1
        tar -rf a.tar b.txt
        tar uf a.tar a.txt
        tar --delete -f a.tar other
        tar -caf new.tgz -T list
        tar -cf new.tar --remove-files b.txt
        tar -cf new.tar -- -dash
        tar -tf ./10:30.tar
        tar --force-local -tf 10:30.tar
        tar -I mark -cf new.tar src
    """,
    "find": r"""
        find
        find -name '*.py'
        find src dest -type f -iname '*.PY' -print0
        find -L . -maxdepth 1 -mindepth 1 -type d
        find . ! -name '*.py' -a -not -empty
        find . ( -name '*.o' -o -name '*.tmp' ) -delete
        find . -path ./src -prune -o -type f -print
        find . -mtime -1 -size +1k -perm -u+r
        find . -newermt 2000-01-01 -newer a.txt
        find . -regextype posix-extended -regex '.*\.(py|o)'
        find . -name -delete
        find . -printf -delete
        find . -depth -type d -empty -delete
        find . -name '*.o' -fprint out , -name '*.py' -print
        find src -fprintf out '%p\n'
        find src -fls out
        find . -name a.txt -print -quit
        find -P -- src
        find -O3 . -name a.txt
        find . -samefile a.txt -ls
        find src -name one.py -exec sh -c mark {} ;
    """,
    "rm": """
        rm -rf src
        rm -fR src dest
        rm src -r
        rm -r -f -v -- src
        rm --rec --forc src
        rm -i -f a.txt
        rm -I a.txt b.txt
        rm --interactive=never a.txt
        rm -- -dash
        rm ./-dash
        rm -d empty
        rm -rrff src/
        rm --one-file-system --preserve-root -r src
        rm --help
    """,
    "cp": """
        cp -a src copy
        cp -rt dest src
        cp a.txt b.txt --target=dest
        cp -pv --backup=numbered a.txt b.txt
        cp --parents src/one.py dest
        cp -- -dash dest/
        cp -RT src dest
    """,
    "mv": """
        mv a.txt c.txt
        mv -vt dest a.txt b.txt
        mv -i -f a.txt b.txt
        mv a.txt b.txt -bS.old
        mv --no-clob -- -dash dash
    """,
    "env": """
        env A=1 LC_ALL=C sed -n p a.txt
        env -u A -C src rm one.py
        env - sed -i s/a/b/ a.txt
        env -i -- A=1 timeout 50 nice -5 rm a.txt
        env timeout -k5 --signal KILL 50s tar tf a.tar
        env nice -n 10 cp a.txt c.txt
        env nice --adj=3 grep -5 -e a a.txt
    """,
}


@pytest.mark.parametrize("program", LINES)
def test_nine_in_ten_are_read_exactly_and_none_hides_an_effect(program, observe):
    needs_gnu(*LINES)
    lines = [line.strip() for line in LINES[program].strip().splitlines()]
    inexact = []
    for line in lines:
        status, happened = observe(line)
        assert status == 0, line
        reading = reading_of(line)
        if isinstance(reading, Action):
            assert happened <= reading.effects, line
        if not isinstance(reading, Action) or reading.effects != happened:
            inexact.append(line)
    print(f"{program}: {len(lines) - len(inexact)} of {len(lines)} exact", *inexact, sep="\n  ")
    assert len(inexact) <= len(lines) / 10, inexact
