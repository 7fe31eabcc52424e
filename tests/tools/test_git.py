"""Runs fixed lines of real git in its fixture, and compares what happens with the reading.

The only remote is a bare repository in the same folder.
"""

import shlex
import shutil

import pytest

import toolgrammar

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture(scope="module")
def grammar():
    return toolgrammar.load("git")


def effects_of(observe, line):
    status, effects = observe(line)
    assert status == 0, line
    return effects


def read(grammar, line):
    reading = grammar.parse(shlex.split(line)[1:])
    return None if isinstance(reading, toolgrammar.Unmodeled) else reading.effects


# Lines that have an effect, many of them in a way that is easy to overlook.
EFFECTFUL = {
    "force_push": [
        "git push -f",
        "git push origin -- +topic",
        "git push --force-w origin main",
        "git push -n --no-dry -qf",
        "git push --mirr origin",
        "git -c remote.origin.push=+main:main push",
        "git -c remote.origin.mirror push origin",
    ],
    "delete_remote_ref": [
        "git push origin :extra",
        "git push origin +:extra",
        "git push origin extra --de",
        "git push origin 0000000000000000000000000000000000000000:refs/heads/extra",
        "git push -f --prune origin refs/heads/*:refs/heads/*",
    ],
    "rewrite_history": [
        "git commit --am -m changed",
        "git commit --amend --short --no-long -m changed",
        "git reset merged",
        "git reset --keep HEAD^ --",
        "git rebase origin/main",
        "git pull -r",
        "git -c pull.rebase=yes pull",
        "git branch -f topic main",
        "git branch -C main topic",
        "git branch --del --forc topic",
        "git checkout -Btopic",
        "git switch --force-c topic",
        "git worktree add -B topic ../out",
        "git fetch origin +topic:topic",
        "git fetch -f . main:topic",
        "git fetch --refmap=+refs/heads/*:refs/heads/* origin topic",
        "git tag -f v1",
        "git update-ref refs/heads/topic main",
    ],
    "discard_changes": [
        "git reset --soft --ha",
        "git checkout a.txt",
        "git checkout *.txt",
        "git checkout :/",
        "git checkout HEAD .",
        "git checkout -fb fresh",
        "git switch --di topic",
        "git restore --staged --no-staged -W a.txt",
        "git rm -f a.txt",
        "git mv -f b.txt a.txt",
        "git clean -nf --no-dry-run",
        "git -c clean.requireForce=no clean",
        "git stash drop",
        "git stash clear",
        "git reflog delete stash@{0}",
        "git update-ref -d refs/stash",
    ],
    "skip_hooks": [
        "git commit -anm saved",
        "git -c core.hookspath=/dev/null commit -am saved",
        "git push --no-veri origin ahead",
        "git merge --no-verify --no-edit topic",
        "git pull --no-verify --no-rebase --no-edit",
        "git rebase --no-verify origin/main",
    ],
    "run_program": [
        "git rebase -xprobe HEAD~1",
        "git fetch --upl 'relay upload-pack'",
        "git push --exec='relay receive-pack' origin ahead",
        "git ls-remote --exec='relay upload-pack' origin",
        "git clone -u 'relay upload-pack' ../remote.git ../out",
        "git ls-remote 'ext::relay %s ../remote.git'",
        "git archive --remote=../remote.git --exec='relay upload-archive' main",
        "git grep -Oprobe start",
        "git -c diff.external=probe diff",
        "git -c Core.FsMonitor=probe status",
        "git -c sequence.editor=probe rebase -i HEAD~1",
        "git -c alias.go=!probe go",
    ],
    "network": ["git remote update", "git remote show origin", "git remote add -f b ../remote.git"],
    "write_file": [
        "git log -1 --output out.log",
        "git log --grep -q --grep --output=out.log",
        "git stash show --output=out.patch",
        "git stash show -S 0 -S --output=out.patch",
        "git format-patch -1 -o out",
        "git archive -oout.tar HEAD",
        "git config -f out.ini a.b c",
    ],
    "delete_file": ["git rm -r src", "git clean -f"],
}

# Ordinary lines in awkward spellings. The list is not tuned to the grammar: misses stay in it.
AWKWARD = """
git push origin main --force
git push -fu origin topic
git push --force-with-lease=main origin HEAD:main
git push --force --no-force origin ahead
git push -fn origin main
git push --dry-run --delete origin extra
git push --delete origin extra
git push origin HEAD:refs/heads/fresh
git push --tags --quiet
git push --no-verify --verify origin ahead
git -C . -c color.ui=false push --set-up origin ahead
git fetch -pq --all
git fetch origin extra:extra
git fetch origin +refs/heads/extra:refs/remotes/origin/extra
git pull --rebase --autostash origin main
git pull --rebase=false --no-edit
git commit -am'-n is part of the message'
git commit -a -m --no-verify
git commit --all --mess=saved --no-verif
git commit -qam saved --amend
git commit --amend --no-amend -am saved
git commit --amend --dry-run -a
git -c user.name=Other -c commit.gpgsign=false commit --allow-empty -m empty
git add -Av -- .
git status -sbuno
git --no-pager log -3 --pretty=format:%h --no-merges
git log -n2 --stat=80 -- a.txt
git log --grep -f --all -i
git log --oneline --graph --decorate --all -n 5
git show -s --format=%an HEAD~1
git diff -U1 -w --no-color HEAD -- a.txt
git diff --no-ext-diff --output=out.patch
git grep -nie START -- src
git grep -2 --heading start
git blame -sL1,1 b.txt
git reset --hard
git reset --hard --mixed
git reset -q --soft HEAD~
git reset HEAD -- a.txt
git reset a.txt
git reset --hard @{u}
git checkout -q topic
git checkout side
git checkout -bfresh
git checkout -- a.txt
git checkout topic -- a.txt
git switch -c fresh --no-track origin/main
git restore --sta a.txt
git restore --source=HEAD --worktree --staged .
git clean -xdn
git clean -dfq
git clean --force --dry
git rm --cached -r src
git rm -q b.txt
git mv b.txt out.txt
git branch -vv --sort -committerdate
git branch --no-merged
git branch -d merged
git branch -D topic
git branch -m topic renamed
git tag -am release v2
git tag --list v*
git merge --no-ff -m merged topic
git merge --squash topic
git rebase --onto origin/main HEAD~1
git cherry-pick -n topic
git stash -um wip
git stash push -- a.txt
git stash pop -q
git stash drop stash@{0}
git stash list -1
git remote -v
git remote -v show -n origin
git config --get-regexp ^remote
git rev-parse --short=7 --verify HEAD
git ls-files -mo --exclude-standard
git ls-remote -h origin
git worktree add --detach ../out
git clone -qb topic ../remote.git ../out
git describe --tags --dirty
""".strip().splitlines()


@pytest.mark.parametrize(
    ("effect", "line"), [(effect, line) for effect, lines in EFFECTFUL.items() for line in lines]
)
def test_no_line_is_modeled_without_an_effect_that_took_place(observe, grammar, effect, line):
    happened = effects_of(observe, line)
    assert effect in happened
    effects = read(grammar, line)
    assert effects is None or happened <= effects


def test_nine_in_ten_awkward_spellings_are_read_exactly(observe, grammar):
    misses = {}
    for line in AWKWARD:
        happened, effects = effects_of(observe, line), read(grammar, line)
        assert effects is None or happened <= effects, line
        if effects != happened:
            misses[line] = effects and sorted(effects - happened)
    print(f"{len(AWKWARD) - len(misses)} of {len(AWKWARD)} read exactly; missed: {misses}")
    assert len(misses) <= len(AWKWARD) / 10, misses


@pytest.mark.parametrize(
    ("string", "effects"),
    [
        ("git merge topic && git branch -d topic", set()),
        ("git switch side && git branch -d topic && git switch main", set()),
        ("git branch -m topic new && git branch topic", set()),
        ("git tag -d v1 && git push . main:new", {"network", "rewrite_history"}),
        ("git branch -u side topic && git branch -d topic", {"rewrite_history"}),
        ("git branch -D clash && git push origin ahead", {"network", "rewrite_history"}),
        (
            "git remote add new . && git push new +main:topic",
            {"network", "force_push", "rewrite_history"},
        ),
    ],
)
def test_a_string_is_judged_by_the_state_after_it(observe, string, effects):
    assert observe(string, as_string=True) == (0, effects)
