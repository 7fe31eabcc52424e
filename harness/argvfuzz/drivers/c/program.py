"""The text of a C driver, put together from steps."""

import re
import textwrap
from dataclasses import dataclass, field

from argvfuzz.drivers.c.api import Api, words

# In the order of their definition. A driver gets those that it uses.
_SUPPORT = {
    "Input": """
typedef struct {
  const uint8_t *data;
  size_t size;
} Input;
""",
    "take_number": """
// Numbers come from the end of the input, so that its start stays a plain sample of the format.
static uint64_t take_number(Input *input, size_t bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes && input->size > 0; i++)
    number |= (uint64_t)input->data[--input->size] << 8 * i;
  return number;
}
""",
    "take_length": """
static size_t take_length(Input *input) {
  size_t length = take_number(input, input->size > 255 ? 2 : 1);
  return length % (input->size + 1);
}
""",
    "take_bytes": """
// A copy in a block of its own, followed by `zeros` NULs, so that ASan sees any access past it.
static void *take_bytes(Input *input, size_t size, size_t zeros) {
  void *copy = calloc(size + zeros, 1);
  memcpy(copy, input->data, size);
  input->data += size;
  input->size -= size;
  return copy;
}
""",
    "split_words": """
// The text is a command line: each word is followed by a NUL, which the last one may lack.
static char **split_words(char *text, size_t size, char *program, int *count) {
  char **words = calloc(size + 2, sizeof *words);
  *count = 0;
  if (program) words[(*count)++] = program;
  for (size_t at = 0; at < size; at += strlen(text + at) + 1) words[(*count)++] = text + at;
  return words;
}
""",
    "catch_exit": """
static jmp_buf after_call;
static int in_call, catching;

static void leave_call(void) {
  catching = 0;
  if (in_call) longjmp(after_call, 1);
}

// The last exit handler runs first, and never returns. Unlike a stand-in for exit(), it also
// catches the C library's own exits, as in err() and argp.
static void catch_exit(void) {
  if (!catching) atexit(leave_call);
  in_call = catching = 1;
}
""",
    "temporary_file": """
static char *temporary_file(const void *bytes, size_t size) {
  const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
  char *path = malloc(strlen(folder) + sizeof "/fuzz-XXXXXX");
  sprintf(path, "%s/fuzz-XXXXXX", folder);
  FILE *file = fdopen(mkstemp(path), "wb");
  if (!file) abort();
  fwrite(bytes, 1, size, file);
  fclose(file);
  return path;
}
""",
    "unread": """
static Input unread;
""",
    "read_some": """
static size_t read_some(void *buffer, size_t size) {
  if (size > unread.size) size = unread.size;
  memcpy(buffer, unread.data, size);
  unread.data += size;
  unread.size -= size;
  return size;
}
""",
    "touch": """
// Reading what the library hands over lets ASan check it.
static void touch(const void *bytes, size_t size) {
  for (size_t i = 0; bytes && i < size; i++) (void)((const volatile char *)bytes)[i];
}
""",
}
_RESERVED = {*_SUPPORT, "after_call", "in_call", "catching", "leave_call"}
_RESERVED |= {"data", "size", "input", "ready", "default", "string", "new", "class"}
_WIDTH = 100


@dataclass
class DriverStep:
    """Later steps run only if `guard` holds, and `cleanup` after them."""

    lines: list[str]
    guard: str | None = None
    cleanup: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Piece:
    declaration: str
    name: str
    size: str
    zeros: str


class Program:
    def __init__(self, api: Api) -> None:
        self.includes = list(api.includes)
        self.functions: list[str] = []
        self.numbers: list[str] = []
        self.steps: list[DriverStep] = []
        self.has_command_line = False
        self._pieces: list[_Piece] = []
        self._api = api
        self._names = set(_RESERVED)

    @property
    def takes_bytes(self) -> bool:
        return bool(self._pieces)

    def name(self, wish: str, fallback: str = "value") -> str:
        """A new identifier."""
        stem = "_".join(words(wish))
        stem = stem if stem[:1].isalpha() and stem not in _RESERVED else fallback
        names = (f"{stem}{number if number > 1 else ''}" for number in range(1, 1000))
        name = next(n for n in names if n not in self._names and n not in self._api.names)
        self._names.add(name)
        return name

    def piece(self, wish: str, pointer: str, zeros: str) -> tuple[str, str]:
        """The names of a share of the input, and of its size."""
        name = self.name(wish, "bytes")
        size = self.name(f"{name}_size")
        self._pieces.append(_Piece(f"{pointer}{name}", name, size, zeros))
        return name, size

    def __str__(self) -> str:
        body = list(self.numbers)
        for piece in self._pieces:
            share = "input.size" if piece is self._pieces[-1] else "take_length(&input)"
            body.append(f"size_t {piece.size} = {share};")
            body.append(f"{piece.declaration} = take_bytes(&input, {piece.size}, {piece.zeros});")
        body = ["Input input = {data, size};", *body, ""] if body else []
        body += _nested(self.steps)
        body += [*(f"free({piece.name});" for piece in reversed(self._pieces)), "return 0;"]
        entry = "int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {"
        parts = [*self.functions, "\n".join([entry, *map(_wrapped, _indented(body)), "}"])]
        for name, text in reversed(_SUPPORT.items()):
            if any(re.search(rf"\b{name}\b", part) for part in parts):
                parts.insert(0, text.strip())
        includes = "\n".join(f"#include {name}" for name in dict.fromkeys(self.includes))
        return "\n\n".join([includes, *parts]) + "\n"


def _nested(steps: list[DriverStep]) -> list[str]:
    if not steps:
        return []
    first, inner = steps[0], [*_nested(steps[1:]), *steps[0].cleanup]
    if not first.guard or not inner:
        return [*first.lines, *inner]
    if len(inner) == 1:
        return [*first.lines, f"if ({first.guard}) {inner[0]}"]
    return [*first.lines, f"if ({first.guard}) {{", *_indented(inner), "}"]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def _wrapped(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return textwrap.fill(
        line, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
