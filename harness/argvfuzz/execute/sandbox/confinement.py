"""Confines this process, and lets it ask what each input did."""

import contextlib
import errno
import os
import signal
import socket
import sys
import threading
from collections.abc import Collection
from typing import cast

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import kernel, landlock, lifetime, link, seccomp
from argvfuzz.execute.sandbox.access import Access, access_of
from argvfuzz.execute.sandbox.rules import Limit, Note, Report, Rules
from argvfuzz.execute.sandbox.supervisor import Supervisor

_QUIET, _UNHEARD = Report(), Report(complete=False)
_current: "Sandbox | None" = None


def unavailable() -> str | None:
    """Why this kernel can't confine, or nothing if it can."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if kernel.MACHINE not in kernel.MACHINES or sys.maxsize < 2**32:
        return "the sandbox needs a 64-bit Python on x86-64 or AArch64"
    if not landlock.version():
        return "the kernel has no Landlock (it needs Linux 5.13 or later, with Landlock enabled)"
    if not seccomp.supported():
        return "the kernel has no seccomp filters"
    return None


def unsupervised() -> str | None:
    """Why a sandbox that is made here can have no listener, or nothing if it can."""
    if reason := unavailable():
        return reason
    with contextlib.suppress(OSError), open("/proc/sys/kernel/yama/ptrace_scope") as scope:
        if int(scope.read()) > 1:
            return "kernel.yama.ptrace_scope is above 1, so no process may read another's calls"
    errors: list[OSError] = []

    def attempt() -> None:
        try:
            seccomp.try_listener()
        except OSError as error:
            errors.append(error)

    thread = threading.Thread(target=attempt)  # The filter ends with it.
    thread.start()
    thread.join()
    if errors and errors[0].errno == errno.EBUSY:
        return (
            "another program already listens to this process's system calls, "
            "as in another sandbox or in WSL2 with mirrored networking"
        )
    return f"the kernel gives no seccomp listener ({errors[0].strerror})" if errors else None


class Sandbox:
    """The way to a supervisor. An input lasts from `begin` to `finish`; the first has begun."""

    def __init__(
        self, rules: Rules, access: Access, page: memoryview, channel: socket.socket
    ) -> None:
        self.rules, self.access = rules, access
        self._page, self._channel = page, channel
        self._forks = 0

    @property
    def supervised(self) -> bool:
        """Whether there is a listener. Without one nothing is noted: see `unsupervised`."""
        return bool(self._page[link.LISTENING])

    @property
    def exceeded(self) -> Limit | None:
        """The limit that this input has passed so far. To ask costs no system call."""
        return cast(Limit | None, link.LIMITS[self._page[link.EXCEEDED]])

    def begin(self) -> None:
        self._page[link.INPUT] |= 1

    def allow_only(self, programs: Collection[str]) -> None:
        """For this input, refuse all programs but these real paths, and note their variables."""
        link.send(self._channel, ("allow only", list(programs)))
        link.receive(self._channel)

    def finish(self, *, reaped: int = 0) -> Report:
        """End the input's processes, and tell what it did. After "disk", empty the scratch folder.

        `reaped` counts the processes that the caller has itself seen end, to spare a search.
        """
        page = self._page
        page[link.INPUT] += page[link.INPUT] % 2
        forks, self._forks = page[link.FORKS] - self._forks, page[link.FORKS]
        if forks > reaped or (self.rules.needs_programs and not page[link.LISTENING]):
            return self._report("end")
        if page[link.NEWS]:
            return self._report("tell")
        return _QUIET if page[link.LISTENING] else _UNHEARD

    def keep(self) -> Report:
        """Finish, but let the present processes live on. The limits count from what is here."""
        self._page[link.INPUT] += self._page[link.INPUT] % 2
        self._forks = self._page[link.FORKS]
        return self._report("keep")

    def _report(self, request: str) -> Report:
        link.send(self._channel, (request,))
        (notes, exceeded, leftovers, complete), unreaped = link.receive(self._channel)[0]
        self._forks = self._page[link.FORKS]
        for pid in unreaped:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)
        return Report(
            tuple(map(Note._make, notes)), exceeded, leftovers, complete and self.supervised
        )


def confine(rules: Rules) -> Sandbox:
    """Confine the rest of this program for good. Descriptors that are open keep their rights.

    It returns in a new process, without the other threads. The old one stays to pass signals on,
    and ends as the new one does.
    """
    global _current
    _current = enter(rules, access_of(rules), link.new_page(), socket.socketpair(), becomes=False)
    return _current


def current() -> Sandbox | None:
    """The sandbox that `confine` has put this process into."""
    return _current


def enter(
    rules: Rules,
    access: Access,
    page: int,
    channel: tuple[socket.socket, socket.socket],
    *,
    becomes: bool,
) -> Sandbox:
    """With `becomes`, the process is going to turn into a program, and is not the fuzzer's."""
    if reason := unavailable():
        raise _cannot_confine(reason)
    supervised = not unsupervised()
    ours = socket.socket(fileno=link.out_of_reach(channel[0].detach()))
    numbers = link.numbers(page)
    numbers[link.LISTENING] = supervised
    sandbox = Sandbox(rules, access, numbers, ours)
    os.close(page)
    lifetime.split(
        channel[1], lambda first: Supervisor(rules, access, first, numbers, becomes=becomes)
    )
    # Past the disk's limit a write must fail, and not end the process.
    signal.signal(signal.SIGXFSZ, lambda *_: None)
    try:
        kernel.drop_privileges(kernel.CAP_DAC_OVERRIDE)
        landlock.restrict(access.writable, access.readable, access.listable)
        listener = seccomp.restrict(rules, supervised=supervised, becomes=becomes)
    except OSError as error:
        raise _cannot_confine(str(error)) from error
    link.send(ours, "", [] if listener is None else [listener])
    link.receive(ours)
    if listener is not None:
        os.close(listener)
    return sandbox


def _cannot_confine(reason: str) -> UserError:
    return UserError(f"Can't confine the target: {reason}. Pass --no-sandbox to run it unconfined.")
