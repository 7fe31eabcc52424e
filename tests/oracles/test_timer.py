"""The timer that watches a user's parser."""

import subprocess
import sys

SLOW_TO_END = """
import time
from argvfuzz.execute.python.parser import ParserCall
from argvfuzz.observe.instruments import Instruments

class Farewell:
    def __del__(self, clock=time.process_time):
        end = clock() + 0.1
        while clock() < end:
            pass

farewell = Farewell()
call = ParserCall("p", lambda file: lambda argv: {"action": "a"}, "", Instruments())
for _ in range(2):
    call.run(lambda: call.read([]), [])
"""


def test_it_does_not_kill_a_process_that_is_slow_to_end():
    assert subprocess.run([sys.executable, "-c", SLOW_TO_END]).returncode == 0
