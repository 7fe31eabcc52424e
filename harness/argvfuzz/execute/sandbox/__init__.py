"""Confinement of code that is not ours, by Landlock and seccomp."""

import os
import sys
from collections.abc import Sequence

from argvfuzz.errors import UserError
from argvfuzz.execute.sandbox import kernel, landlock, seccomp

__all__ = ["command", "confine", "unavailable"]

_IMPORT_ROOT = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
_LAUNCH = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from argvfuzz.execute.sandbox.launcher import launch; launch(sys.argv[2:])"
)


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


def confine(writable: Sequence[str | os.PathLike[str]], *, programs: bool) -> None:
    """Confine this process for good. Without `programs` it can neither fork nor exec.

    Call it before any thread starts. Descriptors that are already open keep their rights.
    """
    _confine(writable, forks=programs, execs=programs)


def _confine(writable: Sequence[str | os.PathLike[str]], *, forks: bool, execs: bool) -> None:
    reason = unavailable()
    if reason is None:
        try:
            kernel.drop_privileges()
            landlock.restrict([os.fspath(path) for path in writable])
            seccomp.restrict(forks=forks, execs=execs, landlock_version=landlock.version())
        except OSError as error:
            reason = str(error)
        else:
            return
    raise UserError(f"Can't confine the target: {reason}. Pass --no-sandbox to run it unconfined.")


def command(
    argv: Sequence[str], writable: Sequence[str | os.PathLike[str]], *, programs: bool = True
) -> list[str]:
    """A command line that confines itself and then becomes `argv`, under the same process id.

    Without `programs` it can't fork; that it can exec is what starts it.
    It exits 126 if it can't confine itself or start the program, and 127 if there is none.
    """
    folders = [os.path.abspath(path) for path in writable]
    settings = [str(int(programs)), *folders]
    return [sys.executable, "-I", "-S", "-c", _LAUNCH, _IMPORT_ROOT, *settings, "--", *argv]
