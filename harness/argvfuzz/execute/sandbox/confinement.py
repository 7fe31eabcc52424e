"""Confines this process."""

import contextlib
import errno
import os
import signal
import socket
import sys
import threading
import time

from argvfuzz.errors import UserError
from argvfuzz.execute.processes import out_of_reach
from argvfuzz.execute.sandbox import kernel, landlock, lifetime, link, seccomp
from argvfuzz.execute.sandbox.access import AllowedPaths, access_of
from argvfuzz.execute.sandbox.handle import Sandbox
from argvfuzz.execute.sandbox.rules import Rules
from argvfuzz.execute.sandbox.supervisor import Supervisor

_current: Sandbox | None = None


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
    # It may still hold a lock of AddressSanitizer's, on which a fork would then wait for ever.
    while os.path.exists(f"/proc/self/task/{thread.native_id}"):
        time.sleep(0.0001)
    if errors and errors[0].errno == errno.EBUSY:
        return (
            "another program already listens to this process's system calls, "
            "as in another sandbox or in WSL2 with mirrored networking"
        )
    return f"the kernel gives no seccomp listener ({errors[0].strerror})" if errors else None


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
    access: AllowedPaths,
    page: int,
    channel: tuple[socket.socket, socket.socket],
    *,
    becomes: bool,
) -> Sandbox:
    """With `becomes`, the process is going to turn into a program, and is not the fuzzer's."""
    if reason := unavailable():
        raise _cannot_confine(reason)
    supervised = not unsupervised()
    ours = socket.socket(fileno=out_of_reach(channel[0].detach()))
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
