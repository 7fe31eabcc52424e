"""Any Python command-line program as a target."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argvfuzz.targets.program.target import ProgramTarget

__all__ = ["ProgramTarget"]


def __getattr__(name: str) -> object:
    # The command line reads `settings`, and needs none of the rest.
    if name != "ProgramTarget":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from argvfuzz.targets.program.target import ProgramTarget

    return ProgramTarget
