"""The three processes of a sandbox, and how they end together.

    stand-in        has the id that the caller knows; passes signals down and the ending up
      supervisor    in a session of its own, so that it lives to end all the others
        confined    goes on with the caller's code

The supervisor must be an ancestor: only then does it adopt orphans, and only then does Yama let
it read the paths in a call.
"""

import contextlib
import os
import select
import signal
import socket
import sys
import time
import traceback
from collections.abc import Callable
from posix import _exit  # A target replaces the one in `os`.
from typing import Any, NoReturn

from argvfuzz.execute.processes import end_as
from argvfuzz.execute.sandbox import kernel, link, listener
from argvfuzz.execute.sandbox.supervisor import Supervisor

_FROM_TERMINAL = 0x80  # Such a signal has reached the whole group.
_STOPS = {signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU}


def split(channel: socket.socket, supervisor: Callable[[int], Supervisor]) -> None:
    """Returns in the process that is to be confined, which must then send its listener."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals() - _STOPS)
    from_supervisor, to_stand_in = os.pipe()
    if child := os.fork():
        _finally_exit(lambda: _stand_in(child, from_supervisor))
    kernel.call("prctl", kernel.SET_SUBREAPER, 1)
    if first := os.fork():
        _finally_exit(lambda: _supervise(supervisor, first, channel, to_stand_in))
    kernel.call("prctl", kernel.SET_DEATH_SIGNAL, signal.SIGKILL)
    os.close(from_supervisor)
    os.close(to_stand_in)
    channel.close()
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _finally_exit(job: Callable[[], int]) -> NoReturn:
    status = 126
    sys.settrace(None)
    try:
        status = job()
    except BaseException:
        traceback.print_exc()
    finally:
        _exit(status)


def _keep_only(*kept: int) -> None:
    """Another's pipe must not stay open for our sake. Errors still need their stream."""
    os.chdir("/")
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor not in (*kept, 2, null):
            os.dup2(null, descriptor)  # Its owner may yet close it, so the number stays taken.


def _stand_in(supervisor: int, news: int) -> NoReturn:
    _keep_only(news)
    first = int.from_bytes(os.read(news, 4))
    while first and not os.waitpid(supervisor, os.WNOHANG)[0]:
        sent = signal.sigwaitinfo(signal.valid_signals() - _STOPS)
        if sent.si_signo != signal.SIGCHLD and sent.si_code != _FROM_TERMINAL:
            with contextlib.suppress(ProcessLookupError):
                os.kill(first, sent.si_signo)
    ending = os.read(news, 4)
    status = os.waitstatus_to_exitcode(int.from_bytes(ending)) if ending else 126
    end_as(status)


def _supervise(
    make: Callable[[int], Supervisor], first: int, channel: socket.socket, stand_in: int
) -> int:
    os.setsid()
    _keep_only(channel.fileno(), stand_in)
    supervisor = make(first)
    kernel.drop_privileges(kernel.CAP_CHOWN | kernel.CAP_DAC_OVERRIDE | kernel.CAP_FOWNER)
    try:
        os.write(stand_in, first.to_bytes(4))
        status = _serve(supervisor, first, channel, stand_in)
    except BrokenPipeError:
        status = None
    finally:
        supervisor.end_all()
        _reap()
    if status is not None:
        with contextlib.suppress(BrokenPipeError):
            os.write(stand_in, status.to_bytes(4))
    return 0


def _serve(supervisor: Supervisor, first: int, channel: socket.socket, stand_in: int) -> int | None:
    """Returns how the first process ended, or None if the stand-in did."""
    ends = _ends_of_children()
    events, calls = select.poll(), -1
    events.register(stand_in, 0)
    events.register(ends, select.POLLIN)
    events.register(channel, select.POLLIN)
    due = time.monotonic()
    while True:
        for source, event in events.poll(max(0, due - time.monotonic()) * 1000):
            if source == calls and event & select.POLLIN:
                try:
                    call = listener.Call(calls)
                except OSError:
                    continue
                supervisor.decide(call)
            elif source == calls:
                events.unregister(calls)
            elif source == stand_in:
                return None
            elif source == ends:
                os.read(ends, 4096)
                statuses = _reap()
                if first in statuses:
                    return statuses[first]
                for status in statuses.values():
                    supervisor.orphan_ended(status)
            else:
                try:
                    request, descriptors = link.receive(channel)
                    _reply(supervisor, channel, request)
                except (EOFError, ConnectionError):
                    events.unregister(channel)
                    continue
                for calls in descriptors:
                    listener.prefer_one_core(calls)
                    events.register(calls, select.POLLIN)
        if time.monotonic() >= due:
            due = time.monotonic() + supervisor.tick()


def _reply(supervisor: Supervisor, channel: socket.socket, request: tuple[Any, ...]) -> None:
    if request and request[0] == "busy":
        link.send(channel, supervisor.is_busy(request[1]))
        return
    if request != ("terminal",):
        link.send(channel, request and supervisor.request(*request))
        return
    ends: tuple[int, ...] = ()
    with contextlib.suppress(OSError):
        ends = os.openpty()
    link.send(channel, None, ends)
    for end in ends:
        os.close(end)


def _ends_of_children() -> int:
    """A pipe that can be read when a child has ended."""
    ends, wake = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
    return ends


def _reap() -> dict[int, int]:
    """Wait for the children that have ended. Returns their statuses."""
    statuses = {}
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = ended[1]
    return statuses
