"""The stacks that compiled programs, Go and Node print, and which frame is the program's own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from argvfuzz.observe.failure import frame_name

Address = tuple[str, int]  # A module's path, and an offset in it.

_MOST_SHOWN = 24
_ADDRESSES = re.compile(r"(?:^ +#\d+ 0x.*\n)+", re.MULTILINE)
_ADDRESS = re.compile(r"\((/[^\n]*?)\+0x([0-9a-f]+)\)")
_RUST = re.compile(r"^ +\d+: (.+)\n +at (.+?):(\d+)", re.MULTILINE)
_GO = re.compile(r"^(\S+)\(.*\)\n\t(.+):(\d+)", re.MULTILINE)
_NODE = re.compile(
    r"^ +at (?:async |new )?(?:(.+?) \()?(?:file://)?([^()\n]+?):(\d+):\d+\)?(?: \{)?$", re.M
)
_SYSTEM_MODULE = re.compile(r"/(usr/)?lib(64)?/")
_SYSTEM_FILE = re.compile(
    r"^node:|^/rustc/|^/rust/deps/|/rustlib/|/usr/src/rustc|/compiler-rt/|/libsanitizer/"
    r"|^/usr/(local/)?include/|/include/(\w+-linux-\w+/)?c\+\+/|/lib/clang/"
)
_SYSTEM_PACKAGE = re.compile(
    r"(archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|encoding|errors"
    r"|flag|fmt|go|hash|html|image|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp"
    r"|runtime|slices|sort|strconv|strings|sync|syscall|text|time|unicode)(/|\.(?![a-z.]+/))|panic$"
)
_DEPENDENCY = re.compile(r"/\.?cargo/(registry|git)/|/pkg/mod/|@v\d|/vendor/|/node_modules/")
_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]")


class Frame(NamedTuple):
    function: str
    file: str  # Empty without debugging information.
    line: int = 0
    is_system: bool = False

    @property
    def name(self) -> str:
        return frame_name(self.file, self.function) if self.file else self.function


Symbolize = Callable[[Sequence[Address]], list[Frame]]


def compiled_frame(module: str, function: str, file: str, line: int) -> Frame:
    system = bool(_SYSTEM_MODULE.match(module) or _SYSTEM_FILE.search(file))
    return Frame(
        _rust_name(function) if file.endswith(".rs") else _name(function), file, line, system
    )


def addresses_in(report: str) -> list[list[Address]]:
    """Each stack of a sanitizer or of our runtime, innermost frame first."""
    return [
        [(module, int(offset, 16)) for module, offset in _ADDRESS.findall(stack)]
        for stack in _ADDRESSES.findall(report)
    ]


def with_names(report: str, symbolize: Symbolize) -> str:
    return _ADDRESSES.sub(lambda it: listing(symbolize(addresses_in(it[0])[0])), report)


def rust_frames(text: str) -> list[Frame]:
    found = _RUST.findall(text)
    return [compiled_frame("", function, file, int(line)) for function, file, line in found]


def go_frames(text: str) -> list[Frame]:
    return [
        Frame(_go_name(function), file, int(line), bool(_SYSTEM_PACKAGE.match(function)))
        for function, file, line in _GO.findall(text)
    ]


def node_frames(text: str) -> list[Frame]:
    return [
        Frame(_name(function).rpartition(".")[2] or "<anonymous>", file, int(line), system)
        for function, file, line in _NODE.findall(text)
        for system in [bool(_SYSTEM_FILE.search(file))]
    ]


def own_frames(frames: Sequence[Frame]) -> list[Frame]:
    """Those of the program's own source; failing that, those of the packages that it uses."""
    sourced = [frame for frame in frames if frame.file and not frame.is_system]
    own = [frame for frame in sourced if not _DEPENDENCY.search(frame.file)]
    # An installed program lies among packages itself, and it is the outermost.
    depth = sourced[-1].file.count("/node_modules/") if sourced else 0
    return own or [frame for frame in sourced if frame.file.count("/node_modules/") <= depth]


def recurring(frames: Sequence[Frame]) -> Frame | None:
    """Where a runaway recursion ends is chance; the first by name of those that recur is not."""
    counts = Counter(frame.name for frame in frames)
    often = (frame for frame in frames if 2 * counts[frame.name] > max(counts.values()))
    return min(often, key=lambda frame: frame.name, default=None)


def lasting(stacks: Sequence[Sequence[Frame]]) -> list[Frame]:
    """A loop is caught in a different callee each time; the function that loops is always there."""
    stacks = [stack for stack in stacks if stack]
    names = [{frame.name for frame in stack} for stack in stacks]
    return [it for it in (stacks[0] if stacks else ()) if all(it.name in each for each in names)]


def listing(frames: Sequence[Frame]) -> str:
    shown = [it for it in frames if it.file and not it.is_system] or frames
    lines = [f"{it.function} {it.file}:{it.line}" if it.file else it.function for it in shown]
    return "".join(f"  at {line}\n" for line in lines[:_MOST_SHOWN])


def _name(function: str) -> str:
    """Without parameters and the arguments of templates, which differ from use to use."""
    function, count = function.replace("(anonymous namespace)::", ""), 1
    head, operator, _ = function.partition("operator")
    function = head if operator and (not head or head[-1] in ": ") else function
    name = function
    while count:
        name, count = _BRACKETED.subn("", name)
    if function is head and operator:
        return (name.split(" ")[-1] + operator).removeprefix("::")
    words = [word for word in name.split() if word not in ("const", "volatile", "&", "&&")]
    return words[-1] if words else ""


def _rust_name(function: str) -> str:
    path = _name(re.sub(r"::h[0-9a-f]{16}\b.*| as ", "", function.replace("->", "")))
    return next((it for it in reversed(path.split("::")) if it.isidentifier() and it != "_"), path)


def _go_name(function: str) -> str:
    return re.sub(r"[(*)]|\[\.\.\.\]", "", function.rpartition("/")[2].partition(".")[2])
