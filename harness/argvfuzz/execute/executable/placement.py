"""Keeps a sanitized program from failing as it starts, where `vm.mmap_rnd_bits` is 32.

The kernel may then put a movable program just where the sanitizer of clang 16 and earlier goes on
to put its heap. Our compilers link at a fixed address; this is for what others have built.
"""

import ctypes
import signal

from argvfuzz.execute.executor import Outcome

MOST_STARTS = 20  # One in four collides.

_NO_RANDOM_ADDRESSES, _QUERY = 0x40000, 0xFFFFFFFF


def fix() -> None:
    """Give the programs that this thread starts the same addresses each time. Docker refuses."""
    personality = ctypes.CDLL(None).personality
    personality(personality(_QUERY) | _NO_RANDOM_ADDRESSES)


def may_have_collided(outcome: Outcome) -> bool:
    """The sanitizer has then written over its own code, and can't report."""
    loops = outcome.err.count("AddressSanitizer:DEADLYSIGNAL") > 1
    return outcome.sanitizer is None and (outcome.signal == signal.SIGSEGV or loops)
