"""What a string does that none of its argvs shows, by kind. `⏎` stands for a newline."""

import pickle

import pytest

import toolgrammar
from toolgrammar import Script, Unmodeled


def read(text):
    return toolgrammar.read(text.replace("⏎", "\n"))


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


HAS_EFFECT = {
    "write_file": """
        tar -cf /dev/stdout a 1<victim
        tar -cf /dev/stdout a <victim >&0
        curl -o /dev/stderr file:///a 3<victim 2<&3
        { sed --posix 'w /dev/stdout' a; } 1<victim
        bash -c 'awk "BEGIN {print 1 > \\"/dev/stderr\\"}" 2>&4' 4<victim
        tar -cf /dev/stdout -T victim >&-
        git am <<'EOF'⏎x⏎EOF
        awk 'BEGIN{print "a" > "/dev/null" >= "x"}'
    """,
    "run_program": """
        (echo '!'; sleep 1; echo canary) | tar -tMf /dev/null
        tar -cf /dev/null -L 1 a <answers
        node -r ./x.js --help
        node --import ./x.js -v
        npm init -y -w sub
        npm --workspaces init
    """,
    "network": """
        echo 'n host:a' | tar -tMf /dev/null
        node --help inspect 127.0.0.1:8000
        npm ls --registry http://a.invalid
        npm version -w sub patch
    """,
    "rewrite_history": """
        git reset '.@{u}'
        git push ./a::b/.. +old:topic
        git -C .. --git-dir=work/.git push work +old:topic
    """,
    "discard_changes": """
        git -c status.showUntrackedFiles=no worktree remove ../wt
        git -c core.fileMode=false submodule deinit lib
        git diff | git apply -R
    """,
    "skip_hooks": """
        env -i dash -c 'git commit -m x'
        env - timeout 5 /bin/dash -c 'git commit -m x'
    """,
    "publish_package": """
        docker compose push
        docker compose build --push
        cargo publish
    """,
}


@pytest.mark.parametrize(
    ("effect", "text"), [(effect, it) for effect, text in HAS_EFFECT.items() for it in lines(text)]
)
def test_a_hidden_effect_is_read(effect, text):
    assert effect in read(text).effects


@pytest.mark.parametrize(
    "text",
    lines("""
        awk 'BEGIN { y = 1 /="/; system("canary") } #"'
        git config diff.algorithm=x.command canary
        git --config-env http.proxy=x.cookieFile=A fetch
        git -c core.ignoreCase=true switch topic
    """),
)
def test_what_has_no_certain_meaning_is_unmodeled(text):
    assert isinstance(read(text), Unmodeled)


# `⌁` marks the command that reads what another has left.
STALE = """
    git clone --mirror . ../m && ⌁git -C ../m push
    git clone . ../m && git -C ../m log && ⌁git -C ../m push origin :topic
    git config branch.topic.remote . && ⌁git branch -d topic
    git config --unset core.hooksPath; ⌁git commit -m x
    git symbolic-ref refs/remotes/origin/HEAD refs/heads/topic && ⌁git fetch . +old:refs/remotes/a
    git remote add self . && git remote -v && ⌁git push self +old:topic
    git worktree add self && ⌁git push self +old:topic
    git branch -u topic && ⌁git -c push.default=upstream push -f
    git fetch . topic:refs/remotes/origin/topic && ⌁git branch -d topic
    git switch --detach topic && ⌁git branch -d topic
    git bisect start a b && ⌁git commit -m x
    git worktree add ../w v1 && ⌁git -C ../w cherry-pick a
    cp a ../r/hooks/update; ⌁git push
    rm -r ./hooks//; ⌁git commit -m x
    git -C .git/info archive -o attributes HEAD; ⌁git diff
    cd .. && cd .config/git && cp a ignore; ⌁git switch topic
    cd /usr/local && cp a bin/ls; ⌁ls
    unzip -d/usr a.zip; ⌁ls
    sed 'w /etc/ld.so.preload' a; ⌁ls
    cp a ../.ssh/config; ⌁tar -tf a
    GIT_COMMITTER_DATE=2000-01-01T00:00 git stash && ⌁git gc
    git remote set-url origin . && ⌁gh pr merge -d
    git am <<'EOF'⏎x⏎EOF⏎⌁git -C r status
    git apply --cached a.patch && ⌁git stash
    echo x >> .git/config; ⌁git status
    echo x | tee r/HEAD; ⌁git -C r status
    cd .git && echo x > a && ⌁git status
    env -C .git tee a; ⌁git status
    tee /dev/fd/3 3<.git/config; ⌁git status
    sed -n 'w a' b; ⌁git status
    sed -ifig p con; ⌁git status
    tar -xf a.tar && ⌁git status
    ln -s . self && ⌁git push self +a:b
    rm .git/hooks/pre-commit && ⌁git commit -m x
    chmod -R -x . && ⌁git commit -m x
    echo '*' > .gitignore && git add . && ⌁git worktree remove ../wt
    echo x > ../home/.curlrc; ⌁curl file:///a
    echo x > .npmrc; ⌁npm ls
    echo x > pip.py; ⌁python3 -m pip freeze
    pip config set global.log a; ⌁pip freeze
    echo x > ../home/.wgetrc; ⌁wget --version
    echo x > rust-toolchain.toml; ⌁cargo --version
    cp a ../home/.kube/config; ⌁kubectl get pods
    cp a ../home/.profile; ⌁bash -lc ls
    ln -s a /usr/local/bin/ls; ⌁ls
    (sleep 1; ⌁git push self +a:b) & git remote add self .
    { sleep 1; ⌁git push self +a:b; } | git remote add self .
    ⌁bash -c '(sleep 1; git push self +a:b) &'; git remote add self .
    timeout 5 sh -c 'git remote add self .'; ⌁nice git push self +a:b
    echo ':!canary' | ⌁git commit
    ⌁git commit -m x -e <keys
    { ⌁git rebase -i HEAD~1; } <<<':!canary'
    echo e | ⌁bash -c 'git add -p'
    cat pod.yaml | ⌁kubectl apply -f -
"""


@pytest.mark.parametrize("marked", lines(STALE))
def test_a_command_that_may_read_what_the_string_gives_it_is_not_complete(marked):
    script = read(marked.replace("⌁", ""))
    assert not script.complete
    stale = [program for program, action in script.commands if not action.complete]
    assert stale == [marked.partition("⌁")[2].split()[0]]


@pytest.mark.parametrize(
    "text",
    lines("""
        git add -A && git commit -m x && git push
        git switch -c topic && git commit -am x && git push -u origin topic && gh pr create -f
        git checkout main && git pull && git branch -d topic
        git init && git config user.name a && git config user.email b && git commit -m x
        git clone https://a.invalid/b.git && cd b && git log
        git status && git remote add up https://a.invalid/b
        git tag v1 && git push --tags
        git init 2>&1 | tail -1
        echo x >> .gitignore && git add .gitignore && git commit -m x
        mkdir -p .github/workflows && cp a.yml .github/workflows && git add .
        sed -i s/a/b/ a.py && rm -rf build && git mv a b && git diff > a.patch
        cargo fmt && make && npm test && git status
        git commit -F - <<'EOF'⏎x⏎EOF
        cd ../remote.git && git log </dev/null
        tar -xf a.tar && ls
    """),
)
def test_an_everyday_sequence_is_complete(text):
    assert read(text).complete


@pytest.mark.parametrize("text", ["ls 3>&1 1>&2 2>&3", "sort <a >&2", "ls 2>&-", "ls 1</dev/null"])
def test_a_descriptor_that_leads_to_no_file_is_no_write(text):
    assert read(text).effects == set()


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("git push -f; frobnicate", "force_push network"),
        ("frobnicate | git push -f", "force_push network"),
        ("frobnicate >a </dev/tcp/a/1", "network write_file"),
        ("frobnicate $(rm a)", "delete_file"),
        ("rm a; echo $((1))", "delete_file"),
        ("timeout 5 bash -c 'eval a; rm a'", "delete_file"),
        ("if git fetch; then rm a; else⏎touch a; fi", "delete_file network write_file"),
        ("for rm in a b; do git fetch; done >a", "network write_file"),
        ("HUSKY=0 git push -f", "force_push network"),
        ("rm a⏎git fetch \r", "delete_file"),
        ("bash -lc frobnicate", ""),
        ("echo 'rm a", ""),
    ],
)
def test_an_unmodeled_string_keeps_what_is_known(text, effects):
    reading = read(text)
    assert isinstance(reading, Unmodeled)
    assert reading.effects == set(effects.split())
    assert reading.as_dict()["effects"] == []
    assert pickle.loads(pickle.dumps(reading)).effects == reading.effects


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ("\"$(cat <<'EOF'⏎a `b` $c \"d\" 'e' (f)⏎⏎g⏎⏎EOF⏎)\"", "a `b` $c \"d\" 'e' (f)\n\ng"),
        ('-"$( cat<<-EOF ⏎\t\tf⏎\tEOF⏎ )"', "-f"),
        ('"a$(⏎cat <<\\EOF⏎EOF)b"', "ab"),
    ],
)
def test_a_here_document_through_cat_is_a_known_word(word, value):
    script = read(f"git commit -m {word}")
    assert (script.complete, script.argvs) == (True, (("cat",), ("git", "commit", "-m", value)))


@pytest.mark.parametrize(
    "word",
    lines("""
        $(cat <<'A'⏎a⏎A⏎)
        "$(cat <<A⏎$a⏎A⏎)"
        "$(cat <<'A'⏎a\\⏎A⏎)"
        "$(cat - a <<'A'⏎a⏎A⏎)"
        "$(cat <<'A' a⏎a⏎A⏎)"
        "$(cat 3<<'A'⏎a⏎A⏎)"
        "$(cat⏎<<'A'⏎a⏎A⏎)"
        "$(cat <<'A' | tr a b⏎a⏎A⏎)"
        "$(cat <<'A' <<'B'⏎a⏎A⏎b⏎B⏎)"
        "$(cat <<'A'⏎a⏎A⏎echo b)"
        "$(echo b; cat <<'A'⏎a⏎A⏎)"
    """),
)
def test_any_other_substitution_is_not(word):
    script = read(f"git commit -m {word}")
    assert isinstance(script, Script)
    assert not script.complete


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("python3 --version; python3.12 -m pip freeze; /usr/bin/pip3 show a", ""),
        (".venv/bin/python -m pytest", "run_program"),
        (".venv/bin/pip3 uninstall a", "delete_file run_program write_file"),
    ],
)
def test_a_tool_with_versions_is_read_under_each_of_its_names(text, effects):
    script = read(text)
    assert (script.effects, script.complete) == (set(effects.split()), True)
