import os

from argvfuzz.observe.blocks import BlockMap

SOURCE = b"def one():\n    pass\ndef two():\n    pass\n"


def probed():
    blocks, module = BlockMap("tool"), {}
    exec(blocks.compile(SOURCE, "/tool.py"), module)
    return blocks, module["one"], module["two"]


def test_a_fork_counts_with_its_parent():
    blocks, one, two = probed()
    one()
    if not (child := os.fork()):
        two()
        os._exit(0)
    os.waitpid(child, 0)
    assert (blocks.hits(), blocks.counters[:2]) == (0b11, b"\1\1")
    blocks.clear()
    assert blocks.hits() == 0


def test_what_runs_aside_leaves_no_trace():
    blocks, one, two = probed()
    one()
    with blocks.aside():
        blocks.clear()
        two()
    assert blocks.hits() == 0b01
