"""Reads the stacks that sanitizers, our runtime, Rust, Go, Node and `faulthandler` print."""

import functools
import re
from collections.abc import Callable, Sequence

from argvfuzz.observe.stacks import Frame, listing, python_frame

Address = tuple[str, int]  # A module's path, and an offset in it.
Symbolize = Callable[[Sequence[Address]], list[Frame]]

_DUMPED = re.compile(r'^  File "(.*)", line (\d+|\?+) in (.*)$', re.MULTILINE)
SANITIZER_STACK = re.compile(r"(?:^ +#\d+ 0x.*\n)+", re.MULTILINE)
_ADDRESS = re.compile(r"\((/[^\n]*?)\+0x([0-9a-f]+)\)")
_SUMMARY = re.compile(rf"(?m)^(SUMMARY: .*?){_ADDRESS.pattern}.*")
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
_BRACKETED = re.compile(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]")


def dumped_stacks(log: str) -> list[list[Frame]]:
    """Each that `faulthandler` has logged."""
    return [
        [
            python_frame(name, file, int(line.strip("?") or 0))
            for file, line, name in _DUMPED.findall(dump)
        ]
        for dump in log.split("(most recent call first)")[1:]
    ]


def compiled_frame(module: str, function: str, file: str, line: int) -> Frame:
    system = bool(_SYSTEM_MODULE.match(module) or _SYSTEM_FILE.search(file))
    return Frame(
        _rust_name(function) if file.endswith(".rs") else _name(function), file, line, system
    )


def addresses_in(report: str) -> list[list[Address]]:
    """Each stack of a sanitizer or of our runtime, innermost frame first."""
    return [
        [(module, int(offset, 16)) for module, offset in _ADDRESS.findall(stack)]
        for stack in SANITIZER_STACK.findall(report)
    ]


def with_names(report: str, symbolize: Symbolize) -> str:
    def place(found: re.Match[str]) -> str:
        frames = symbolize([(found[2], int(found[3], 16))])
        return found[1] + listing(frames[:1]).strip()

    report = SANITIZER_STACK.sub(lambda it: listing(symbolize(addresses_in(it[0])[0])), report)
    return _SUMMARY.sub(place, report)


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


@functools.lru_cache(4096)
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
