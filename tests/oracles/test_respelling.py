import pytest

from argvfuzz.model.respelling import plainer, respelling, respellings
from argvfuzz.model.rewrites import REWRITES
from tests.oracles.lines import SMALL, random_lines, sound_target

EXAMPLES = [
    ("dashed-letters", "bale", "cf a b", "-c -f a b"),
    ("split-cluster", "kiln", "build -n4j2", "build -n -4 -j2"),
    ("number-as-flag", "quill", "log -5", "log --limit 5"),
    ("full-flag", "quill", "send --tit=a", "send --title=a"),
    ("detach-value", "kiln", "build -j2", "build -j 2"),
    ("detach-equals", "kiln", "build --jobs=2", "build --jobs 2"),
    ("implied-value", "kiln", "build -s true", "build -s"),
    ("drop-overridden", "quill", "send -i -f", "send -f"),
    ("main-flag", "kiln", "build -j2", "build --jobs=2"),
    ("global-to-tail", "kiln", "cache -q clear", "cache clear -q"),
    ("main-spelling", "kiln", "purge", "cache clear"),
    ("option-first", "kiln", "build a -n", "build -n a"),
    ("drop-separator", "kiln", "build -- a", "build a"),
    ("dashless", "bale", "-f a -s b c d", "fs a b c d"),
    ("join-cluster", "kiln", "build -n -j 2", "build -nj 2"),
    ("numeric", "quill", "log -n 5", "log -5"),
    ("abbreviate", "quill", "send --title a", "send --t a"),
    ("attach-value", "kiln", "build -j 2", "build -j2"),
    ("attach-equals", "seek", "-name a", "-name=a"),
    ("explicit-value", "kiln", "build --tag", "build --tag="),
    ("negate-first", "quill", "send -f", "send --no-force -f"),
    ("give-twice", "kiln", "build -n", "build -n -n"),
    ("replace-value", "quill", "send -t a", "send -t false -t a"),
    ("other-flag", "kiln", "build --jobs=2", "build -j2"),
    ("move-global", "kiln", "cache clear -q", "cache -q clear"),
    ("alias", "kiln", "cache clear", "cache rm"),
    ("option-last", "kiln", "build -n a", "build a -n"),
    ("swap-options", "kiln", "build -n -j 2", "build -j 2 -n"),
    ("add-separator", "kiln", "build a", "build -- a"),
    ("join-cluster", "cloak", "run cloak run kiln build -n -4", "run cloak run kiln build -n4"),
    ("alias", "seek", "-each kiln cache clear ;", "-each kiln purge ;"),
]


def respelled(grammar, line):
    model = sound_target(grammar).model
    found = respellings(model, model.read(line.split()))
    return [(rewrite.name, " ".join(other.argv)) for rewrite, other in found]


@pytest.mark.parametrize(("rewrite", "grammar", "line", "other"), EXAMPLES)
def test_rewrite(rewrite, grammar, line, other):
    assert (rewrite, other) in respelled(grammar, line)


def test_every_rewrite_has_an_example():
    assert {rewrite.name for rewrite in REWRITES} == {example[0] for example in EXAMPLES}


@pytest.mark.parametrize(
    ("grammar", "line", "look_alike"),
    [
        ("ferry", "-m =x", "-m=x"),
        ("kiln", "build -s -n true", "build -n -s true"),
        ("kiln", "build -t -n p", "build -n -t p"),
        ("kiln", "build --only=x a b", "build --only x a b"),
        ("kiln", "restore x", "restore -- x"),
        ("ferry", "send x", "x"),
    ],
)
def test_lines_that_only_look_equivalent_are_left_out(grammar, line, look_alike):
    assert look_alike not in [other for _, other in respelled(grammar, line)]


def test_a_line_walks_to_its_plainest_spelling():
    model = sound_target("quill").model
    steps = plainer(model, model.read(["-v", "send", "a", "-ifta", "--lab=b"]))
    assert [(rewrite.undoes, " ".join(line.argv)) for rewrite, line in steps] == [
        ("a cluster", "-v send a -i -f -ta --lab=b"),
        ("an abbreviation", "-v send a -i -f -ta --label=b"),
        ("an attached value", "-v send a -i -f -t a --label=b"),
        ("a value after =", "-v send a -i -f -t a --label b"),
        ("a repeated, replaced or negated option", "-v send a -f -t a --label b"),
        ("another flag of the option", "--verbose send a --force --title a --label b"),
        ("a global option before a command word", "send --verbose a --force --title a --label b"),
        ("an option after an operand", "send --verbose --force a --title a --label b"),
        ("an option after an operand", "send --verbose --force --title a a --label b"),
        ("an option after an operand", "send --verbose --force --title a --label b a"),
    ]


@pytest.mark.parametrize("grammar", SMALL)
def test_a_picked_respelling_is_among_them_all(grammar):
    target = sound_target(grammar)
    for number, argv in enumerate(random_lines(target.vocabulary(), 1, 60)):
        line = target.model.read(argv)
        if picked := respelling(target.model, line, number * 7919):
            assert picked[1].argv in [other.argv for _, other in respellings(target.model, line)]
