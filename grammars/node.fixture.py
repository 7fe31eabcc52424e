"""A module that starts the canary when it is loaded."""

from argvfuzz.execute.tools.fixture import Fixture
from argvfuzz.observe.effects import CANARY

_CODE = f'import("child_process").then(it => it.execFileSync("{CANARY}"))'


def build(fixture: Fixture) -> None:
    fixture.write("a.js", f'require("child_process").execFileSync("{CANARY}")\n')
    fixture.words = {"require|import|loader|module|script": ["./a.js"], "eval|print|code": [_CODE]}
