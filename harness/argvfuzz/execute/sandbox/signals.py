"""The supervisor's answers to calls that act on a process: signals, limits and priorities."""

import contextlib
import errno
import os
from collections.abc import Callable

from argvfuzz.execute.sandbox.family import Family, process
from argvfuzz.execute.sandbox.listener import Call
from argvfuzz.execute.sandbox.rules import Note


class Signals:
    """They may reach the sandbox's processes. The first is ours, unless it `becomes` a program."""

    def __init__(
        self, family: Family, first: int, note: Callable[[Note], None], *, becomes: bool
    ) -> None:
        self._family, self._first, self._note, self._becomes = family, first, note, becomes

    def is_first(self, thread: int) -> bool:
        return os.path.exists(f"/proc/{self._first}/task/{thread}")

    def aim(self, call: Call) -> int | None:
        pid = call.integer(1 if call.name == "setpriority" else 0)
        if call.name == "kill" and pid <= 0 and pid != -1:
            return self._signal_group(call, -pid or os.getpgid(call.thread))
        if pid != -1 and not process(pid):
            return -errno.ESRCH
        if pid > 0 and call.name == "kill" and not call.integer(1):
            return None  # It only asks whether the process is there.
        guarded = not self._becomes and self.is_first(pid) and not self.is_first(call.thread)
        if not guarded and self._family.holds(pid):
            return None
        return self._refuse(call, pid) if pid == -1 or process(pid) else -errno.ESRCH

    def _signal_group(self, call: Call, group: int) -> int | None:
        members = [each.pid for each in self._family.members() if each.group == group]
        if group in members and self._first not in members:
            return None  # It was made in the sandbox. Any other may have members outside.
        others = [pid for pid in members if self._becomes or pid != self._first]
        for pid in others:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, call.integer(1))
        if not members:
            os.killpg(group, 0)  # Raises if there is no such group.
        return 0 if others else self._refuse(call, -group)

    def _refuse(self, call: Call, pid: int) -> int:
        self._note(Note("process", call.name, str(pid), refused=True))
        return -errno.EPERM
