import math
import re
import subprocess
import sys
import zlib

import pytest

from argvfuzz import Plan
from tests.mutation.drawing import PATTERNS, draw
from tests.mutation.golden import digest, plans

FRAME = b"\0\0\0\x0bMAGCname=ada 12"
# Users rely on a seed, so a change to these is a breaking one.
GOLDEN_FRAMES = [
    b"\x00\x00\x00\x0eMAGCname=a\xef\xac\x83da 12",
    b"\x00\x00\x00\rMAGCname=\xd0\xb0ada 12",
    b"\x00\x00\x00\x0cMAGCname=ada 127",
]
GOLDEN_DIGESTS = {
    "once": "2850bf706f47",
    "many": "28b69cc3d999",
    "burst": "91a614451f30",
    "json": "760163522112",
    "yaml": "d2d5d1d3b069",
    "csv": "6cdfec5d611d",
    "xml": "5461e8faf892",
    "url": "5a450b26b07f",
    "base64": "3a399ce0a72d",
    "set": "a733f62915c2",
    "key": "fc7fe2e20d58",
    "argv": "c8c2db643975",
}


def frame_plan():
    plan = Plan(seed=7, pattern="many")
    plan.scope("magic", bytes=slice(4, 8), weight=0.2, mutate=["byte_flip", "byte_swap"])
    plan.scope(
        "body", bytes=slice(8, None), weight=0.8, mutate={"boundary_number": 3, "unicode": 1}
    )
    plan.match(rb"name=(\w+)", group=1, mutate=["unicode"])

    @plan.fixup
    def store_length(buffer):
        buffer[:4] = (len(buffer) - 8).to_bytes(4, "big")

    return plan


def test_mutants_are_pinned():
    assert draw(frame_plan(), FRAME, 3) == GOLDEN_FRAMES
    assert {name: digest(*each) for name, each in plans().items()} == GOLDEN_DIGESTS


def test_mutants_depend_on_the_seed_and_on_nothing_drawn_before():
    plan = frame_plan()
    assert draw(plan, FRAME) == draw(plan, bytearray(FRAME))
    assert len({tuple(draw(plan.derive(seed=seed), FRAME, 20)) for seed in (0, 1, -1, 2**70)}) == 4


def test_a_derived_plan_is_a_copy():
    plan = Plan(seed=3)
    before = draw(plan, b"[1]")
    derived = plan.derive(preserve="json").scope("one", bytes=slice(1, 2)).dictionary("x")
    assert (derived.seed, derived.preserve, plan.preserve) == (3, "json", None)
    assert draw(plan, b"[1]") == before


def changed(pattern):
    plan = Plan(pattern=pattern).scope("all", mutate="byte_increment")
    return [
        [at for at, byte in enumerate(mutant) for _ in range(byte)]
        for mutant in draw(plan, bytes(500))
    ]


def test_patterns():
    assert {len(places) for places in changed("once")} == {1}
    assert {1, 2, 3, 4, 5} <= {len(places) for places in changed("many")}
    assert max(places[-1] - places[0] for places in changed("many")) > 300
    assert all(len(places) > 1 and places[-1] - places[0] < 16 for places in changed("burst"))


def test_weights_of_scopes_and_mutators():
    plan = Plan(pattern="once").match(b"absent", weight=100)
    plan.scope("a", bytes=slice(0, 1), weight=0.2, mutate="byte_increment")
    mix = {"byte_increment": 3, "byte_decrement": 1, "byte_drop": 0}
    plan.scope("b", bytes=slice(1, 2), weight=0.8, mutate=mix)
    mutants = draw(plan, b"55", 2000)
    shares = {each: mutants.count(each) / 2000 for each in set(mutants)}
    assert shares == pytest.approx({b"65": 0.2, b"56": 0.6, b"54": 0.2}, abs=0.03)


def test_own_mutators():
    plan = Plan(pattern="once")

    @plan.mutator
    def shout(data, rng):
        return data + rng.choice([b"!", b"!!!"])

    assert b"a!!!" in draw(plan, b"a", 500)
    plan.scope("all", mutate=["shout", lambda data, rng: bytearray(b"?")])
    assert set(draw(plan, b"a")) == {b"a!", b"a!!!", b"?"}
    with pytest.raises(TypeError, match="must return bytes, not str"):
        draw(Plan().scope("all", mutate=[lambda data, rng: "text"]), b"a")


@pytest.mark.parametrize("pattern", PATTERNS)
def test_growth_is_bounded(pattern):
    plan = Plan(pattern=pattern).scope("all", mutate=[lambda data, rng: data * 3])
    assert max(map(len, draw(plan, b"x" * 100))) <= 200 + 4096


def test_an_input_that_cannot_change_is_repeated():
    assert draw(Plan().scope("all", mutate="byte_swap"), b"aa", 3) == [b"aa"] * 3


def test_fixups_run_in_order_even_if_no_scope_matches():
    plan = Plan().match(b"absent")
    plan.fixup(lambda buffer: buffer.extend(b"1"))
    plan.fixup(lambda buffer: buffer.extend(b"2"))
    assert draw(plan, b"x", 2) == [b"x12"] * 2


def test_lengths_and_checksums():
    plan = Plan().scope("body", bytes=slice(1, -4))
    plan.fix_length(at=slice(0, 1), of=slice(1, -4))
    plan.fix_crc32(at=slice(-4, None), of=slice(0, -4), byteorder="little")
    mutants = draw(plan, b"?" + b"body 1 " * 30 + b"????")
    assert len({len(mutant) for mutant in mutants}) > 10
    for mutant in mutants:
        assert mutant[0] == len(mutant) - 5
        assert mutant[-4:] == zlib.crc32(mutant[:-4]).to_bytes(4, "little")
    assert draw(plan, b"ab", 1) == [b"ab"]


@pytest.mark.parametrize("max_size", [8, 9, 12, len(FRAME), 40])
def test_custom_mutator_stays_small_and_true(max_size):
    plan = Plan().scope("body", bytes=slice(8, None)).fix_length(at=slice(4), of=slice(8, None))
    for seed in range(50):
        mutant = plan.custom_mutator(FRAME, max_size, seed)
        assert mutant == plan.custom_mutator(FRAME, max_size, seed)
        assert len(mutant) <= max_size
        assert mutant[:8] == (len(mutant) - 8).to_bytes(4) + b"MAGC"


def test_custom_mutator_is_empty_if_nothing_fits():
    assert frame_plan().custom_mutator(FRAME, 3, 1) == b""


def test_custom_mutator_under_atheris(tmp_path):
    pytest.importorskip("atheris")
    script = """
import atheris, os, zlib
from argvfuzz import Plan
plan = Plan().fix_crc32(at=slice(0, 4), of=slice(4, None))
@atheris.instrument_func
def one(data):
    if len(data) > 8 and data[:4] == zlib.crc32(data[4:]).to_bytes(4):
        os._exit(42)
flags = ["fuzzer", "-runs=5000", "-seed=1", "-max_len=32"]
atheris.Setup(flags, one, custom_mutator=plan.custom_mutator)
atheris.Fuzz()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 42


def test_a_plan_imports_nothing_heavy():
    script = """
import sys, argvfuzz.mutation.loading
next(argvfuzz.Plan().mutants(b"a"))
print({"yaml", "click", "argparse", "atheris", "toolgrammar", "json", "csv"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


MISTAKES = [
    (lambda: Plan(pattern="brust"), 'Did you mean "burst"?'),
    (lambda: Plan(preserve="JSON"), 'Did you mean "json"?'),
    (lambda: Plan(preserve="ini"), "Known: base64, csv"),
    (lambda: Plan().derive(preserve="jsno"), 'Did you mean "json"?'),
    (lambda: Plan(seed="7"), "must be an integer"),
    (lambda: Plan().scope("a", mutate=["byte_filp"]), 'Did you mean "byte_flip"?'),
    (lambda: Plan().scope("a", mutate=3), 'unknown mutator "3"'),
    (lambda: Plan().scope("a", mutate=[]), "weight above 0"),
    (lambda: Plan().scope("a", mutate={"case": 0, "unicode": 0}), "weight above 0"),
    (lambda: Plan().scope("a", mutate={"case": math.nan}), "'case' in scope \"a\""),
    (lambda: Plan().scope("a", weight=0), "above 0"),
    (lambda: Plan().scope("a", weight=-1), "not negative"),
    (lambda: Plan().scope("a", weight=math.inf), "finite"),
    (lambda: Plan().scope("a", weight=True), "must be a number"),
    (lambda: Plan().scope("a", bytes=(1, 2)), "must be a slice"),
    (lambda: Plan().scope("a", bytes=slice(0, 1.5)), "slice of integers"),
    (lambda: Plan().scope("a", bytes=slice(0, 8, 2)), "without a step"),
    (lambda: Plan().scope("a", bytes=slice(8, 4)), "holds no bytes"),
    (lambda: Plan().scope("a", bytes=slice(4), option="-x"), "only one of"),
    (lambda: Plan().scope("a", option="--"), "must be a flag"),
    (lambda: Plan().scope("a", operand=1.5), "or a position"),
    (lambda: Plan().scope("a", json_key=1), "must be a string"),
    (lambda: Plan().match(b"("), "not a regular expression"),
    (lambda: Plan().match(b"(a)", group=2), "has no group 2"),
    (lambda: Plan().match(b"(?P<name>a)", group="nmae"), 'Did you mean "name"?'),
    (lambda: Plan().fixup("crc"), "must be a function"),
    (lambda: Plan().mutator("case"), "must be a function"),
    (lambda: Plan().dictionary(3), "bytes or a string"),
    (lambda: Plan().fix_length(at=slice(4, None), of=slice(4)), "fixed width"),
    (lambda: Plan().fix_length(at=slice(4), of=slice(4), byteorder="litle"), '"little"?'),
    (lambda: Plan().fix_crc32(at=slice(2), of=slice(4)), "takes 4 bytes"),
]


@pytest.mark.parametrize(("define", "message"), MISTAKES)
def test_a_mistake_is_refused_when_it_is_defined(define, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        define()
