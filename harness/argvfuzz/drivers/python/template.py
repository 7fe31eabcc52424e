"""An Atheris driver from annotations, defaults, names and documented exceptions."""

import builtins
import keyword
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from argvfuzz.drivers.choices import CRASHES, IDLE, Choices, search
from argvfuzz.drivers.python import exceptions
from argvfuzz.drivers.subject import Draft, Drafts
from argvfuzz.drivers.verdict import Fault, Verdict

Facts = dict[str, Any]  # As description.py gives them.
Shape = list[Any]

_REST = "source.remaining_bytes()"
_SHARE = "source.ConsumeIntInRange(0, 64)"
_SCALARS = {
    "bool": "source.ConsumeBool()",
    "int": "source.ConsumeIntInRange(-256, 256)",
    "float": "source.ConsumeRegularFloat()",
    "callable": "lambda *args, **kwargs: None",
}
_FROM_BYTES = {
    "bytes": "{}",
    "bytearray": "bytearray({})",
    "memoryview": "memoryview({})",
    "str": '{}.decode("utf-8", "replace")',
    "binary-file": "io.BytesIO({})",
    "text-file": 'io.StringIO({}.decode("utf-8", "replace"))',
    "readline": 'io.StringIO({}.decode("utf-8", "replace")).readline',
    "binary-readline": "io.BytesIO({}).readline",
    "path": "as_file({})",
    "argv": "as_argv({})",
}
_SUPPORT = {
    "as_file": """
FOLDER = tempfile.TemporaryDirectory()


def as_file(content):
    path = pathlib.Path(FOLDER.name, "input")
    path.write_bytes(content)
    return path
""",
    "as_argv": '''
def as_argv(data):
    """Each word is followed by a NUL, which the last one may lack."""
    words = data.decode("utf-8", "surrogateescape").split("\\0")
    return words if words[-1] else words[:-1]
''',
    "drain": """
async def drain(results):
    async for _ in results:
        pass
""",
}
_TEXTS: list[Shape] = [["str"], ["bytes"]]
_FILES: list[Shape] = [["binary-file"], ["text-file"]]
_BY_NAME: list[tuple[str, list[Shape]]] = [
    (r"argv|args|arguments|cmdline", [["argv"], ["str"]]),
    (r"(\w+_)?(filename|filepath|file_name|file_path|fname)", [["path"], ["str"]]),
    (r"f|fp|fh|fd|(\w+_)?(file|fileobj|stream)|infile|readable", [*_FILES, ["path"], *_TEXTS]),
    (r"b|(\w+_)?(data|bytes|buf|buffer|payload|blob|raw)", _TEXTS[::-1]),
    (r"[nikx]|num\w*|\w*(count|size|width|length|index|year|month|day|level|depth)", [["int"]]),
    (r"readline", [["readline"], ["binary-readline"]]),
    (r"(is|has|use|allow)_\w+|strict|flag", [["bool"]]),
    (r"\w*(callback|func|function|hook)|fn", [["callable"]]),
    (r"lines|items|words|names|\w*(list|seq|sequence|iterable)", [["list", ["str"]]]),
    (r"d|\w*(dict|mapping|headers|params)", [["dict", ["str"], ["str"]]]),
]
_FALLBACKS: list[Shape] = [*_TEXTS, ["int"], ["list", ["str"]], *_FILES]
_OWN_NAMES = {"source", "data", "atheris", "sys", "io", "pathlib", "tempfile", "asyncio"}
_UNRUN = frozenset({Fault.NOT_CALLED})
_WRONG_TYPE = ("builtins:TypeError", "builtins:AttributeError")
_GUESS = "has no usable annotation"


def drafts(name: str, facts: Facts, documents: str) -> Drafts:
    """A draft that ends on a deliberate refusal is written again to catch it."""
    stated = exceptions.documented(f"{facts['documentation']}\n{documents}", facts["exceptions"])
    learned: list[str] = []

    def start() -> Drafts:
        return search(lambda choices: _PythonWriter(name, facts, choices, stated, learned).write())

    candidates = start()
    draft = next(candidates)
    while True:
        verdict = yield draft
        refusal = _refusal(verdict, name, stated)
        try:
            if refusal and refusal not in learned:
                learned.append(refusal)
                candidates = start()
                draft = replace(next(candidates), excuses_last=True)
            else:
                draft = replace(candidates.send(verdict), excuses_last=_mistyped(draft, verdict))
        except StopIteration:
            return


def _mistyped(draft: Draft, verdict: Verdict) -> bool:
    """A complaint about a type that was only guessed is no sign of a bug."""
    complains = verdict.raised is not None and verdict.raised.lineage[0] in _WRONG_TYPE
    return complains and not verdict.settled and any(_GUESS in note for note in draft.notes)


def _refusal(verdict: Verdict, name: str, stated: Sequence[str]) -> str | None:
    """Where the documentation lists the exceptions, any other is a finding."""
    if stated or not verdict.raised or not verdict.in_library:
        return None
    return exceptions.refusal(verdict.raised, name.partition(":")[0])


@dataclass
class _PythonWriter:
    name: str
    facts: Facts
    choices: Choices
    stated: list[str]
    learned: list[str]
    modules: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    values: dict[str, tuple[Shape, str]] = field(default_factory=dict)

    def write(self) -> Draft:
        facts, callee = self.facts, self._use(self.name)
        self.modules.update(facts["late_imports"])
        if facts["constructor"] is not None:
            owner, _, method = callee.rpartition(".")
            callee = f"{owner}({self._arguments(facts['constructor'], False)}).{method}"
        call = f"{callee}({self._arguments(self._parameters(), True)})"
        if facts["asynchronous"]:
            call = f"asyncio.run(drain({call}))" if facts["lazy"] else f"asyncio.run({call})"
        elif facts["lazy"] or self.choices.pick("iterate", [False, True], _UNRUN):
            call = f"list(itertools.islice({call}, 10_000))"
        expected = [self._use(each) for each in self._expected()]
        caught = expected[0] if len(expected) == 1 else f"({', '.join(expected)})"
        body = [*self._assignments(), "try:", f"    {call}", f"except {caught}:", "    pass"]
        return Draft(self._file(body), tuple(self.notes))

    def _parameters(self) -> list[Facts]:
        parameters: list[Facts] | None = self.facts["parameters"]
        if parameters is None:
            self.notes.append("the function has no signature: it gets one argument")
        named = [each for each in parameters or () if not each["kind"].startswith("VAR_")]
        if named or (parameters == [] and self.facts["constructor"]):
            return named
        first = next(iter(parameters or ()), {"shape": None})
        lone = {"name": "value", "kind": "POSITIONAL_ONLY", "required": True, "default": None}
        return [] if parameters == [] else [{**lone, "shape": first["shape"]}]

    def _expected(self) -> list[str]:
        expected = [*(self.stated or [exceptions.VALUE_ERROR]), *self.learned]
        if not self.stated:
            names = ", ".join(each.partition(":")[2] for each in dict.fromkeys(expected))
            self.notes.append(f"no exception is documented: {names} is taken to mean bad input")
        if any(shape == ["argv"] for shape, _ in self.values.values()):
            expected.append("builtins:SystemExit")
        return list(dict.fromkeys(expected))

    def _arguments(self, parameters: list[Facts], is_target: bool) -> str:
        parameters = [each for each in parameters if not each["kind"].startswith("VAR_")]
        needs_data = is_target and not any(each["required"] for each in parameters)
        arguments, by_position = [], True
        for place, each in enumerate(parameters):
            shape: Shape | None = None
            if each["required"] or (needs_data and place == 0):
                shape = self._shape(each)
            elif is_target:
                shape = self._optional_shape(each)
            by_position = by_position and shape is not None and each["kind"] != "KEYWORD_ONLY"
            if shape is None or (not by_position and each["kind"] == "POSITIONAL_ONLY"):
                continue
            variable = self._variable(each["name"])
            self.values[variable] = (shape, each["name"])
            plain = by_position and (each["required"] or each["kind"] == "POSITIONAL_ONLY")
            arguments.append(variable if plain else f"{each['name']}={variable}")
            by_position = plain
        return ", ".join(arguments)

    def _shape(self, parameter: Facts) -> Shape:
        name, shape = parameter["name"], parameter["shape"]
        guesses = [s for pattern, found in _BY_NAME if re.fullmatch(pattern, name) for s in found]
        if shape and shape[0] in ("list", "tuple") and shape[1] == ["str"] and ["argv"] in guesses:
            return ["argv"]
        if shape == ["str"] and guesses[:1] == [["path"]]:
            return ["path", "str"]
        if shape:
            return list(shape)
        if parameter["default"]:
            guesses.insert(0, parameter["default"])
        about = f"{self.name} {self.facts['documentation']}"
        if re.search(r"bytes-like|bytes object|bytes? string|[:_]bytes\b", about):
            guesses.append(["bytes"])
        if re.search(r"\.read\(\)|file-like|file object", self.facts["documentation"]):
            guesses += _FILES if not guesses and name not in ("s", "text", "string") else []
        options = [*guesses, *(each for each in _FALLBACKS if each not in guesses)]
        guess = self.choices.pick(f"type of {name}", options, CRASHES | IDLE)
        self.notes.append(f"{name} {_GUESS}: it gets {guess[0]} values")
        return guess

    def _optional_shape(self, parameter: Facts) -> Shape | None:
        """A default is replaced only by values that are surely allowed."""
        shape: Shape | None = parameter["shape"] or parameter["default"]
        if not shape or parameter["name"].startswith("_"):
            return None
        safe = shape[0] in ("bool", "choice", "enum") or parameter["shape"] == ["int"]
        return shape if safe and self.choices.pick("options", [True, False], CRASHES) else None

    def _variable(self, name: str) -> str:
        taken = {*_OWN_NAMES, *_SUPPORT, *self.values, self.name.partition(":")[0].split(".")[0]}
        name = name.strip("_") or "value"
        while name in taken or keyword.iskeyword(name) or hasattr(builtins, name):
            name += "_"
        return name

    def _assignments(self) -> list[str]:
        """The main argument is made last, of all the bytes that the others leave."""
        bulky = [name for name, (shape, _) in self.values.items() if shape[0] in _FROM_BYTES]
        if len(self.values) == len(bulky) == 1:
            return [f"{bulky[0]} = {self._expression(self.values[bulky[0]][0], 'data')}"]
        lines = ["source = atheris.FuzzedDataProvider(data)"]
        for name in sorted(self.values, key=lambda name: name in bulky[:1]):
            content = f"source.ConsumeBytes({_REST if name in bulky[:1] else _SHARE})"
            lines.append(f"{name} = {self._expression(self.values[name][0], content)}")
        return lines

    def _expression(self, shape: Shape, content: str = f"source.ConsumeBytes({_SHARE})") -> str:
        times = "for _ in range(source.ConsumeIntInRange(0, 8))"
        match shape:
            case ["path", "str"]:
                return f"str(as_file({content}))"
            case [kind] if kind in _FROM_BYTES:
                return _FROM_BYTES[kind].format(content)
            case ["choice", values]:
                return f"source.PickValueInList([{', '.join(values)}])"
            case ["enum", reference]:
                return f"source.PickValueInList(list({self._use(reference)}))"
            case ["record", *items]:
                return f"({', '.join(map(self._expression, items))},)"
            case ["dict", key, value]:
                return f"{{{self._expression(key)}: {self._expression(value)} {times}}}"
            case ["object", reference, parameters]:
                return f"{self._use(reference)}({self._inline(parameters)})"
            case [container, item]:
                listed = f"[{self._expression(item)} {times}]"
                return listed if container == "list" else f"{container}({listed})"
        return _SCALARS[shape[0]]

    def _inline(self, parameters: list[Facts]) -> str:
        wanted = [p for p in parameters if p["required"] and not p["kind"].startswith("VAR_")]
        return ", ".join(
            f"{each['name']}=" * (each["kind"] != "POSITIONAL_ONLY")
            + self._expression(self._shape(each))
            for each in wanted
        )

    def _use(self, reference: str) -> str:
        module, _, name = reference.partition(":")
        if module == "builtins":
            return name
        self.modules.add(module)
        return f"{module}.{name}"

    def _file(self, body: list[str]) -> str:
        entry = "@atheris.instrument_func\ndef TestOneInput(data):\n"
        parts = [entry + textwrap.indent("\n".join(body), "    ")]
        parts[:0] = [text.strip() for name, text in _SUPPORT.items() if f"{name}(" in parts[0]]
        standard = ("asyncio", "io", "itertools", "pathlib", "tempfile")
        used = [name for name in standard if re.search(rf"\b{name}\.", "".join(parts))]
        own = "".join(f"    import {module}\n" for module in sorted(self.modules)) or "    pass\n"
        # The library comes first: what another import has loaded can't be instrumented.
        imports = "import sys\n\nimport atheris\n\n"
        if self.facts["preloaded"]:
            imports += "# Atheris has itself imported the library, without coverage.\n"
            imports += "".join(f'sys.modules.pop("{m}", None)\n' for m in self.facts["preloaded"])
        imports += f"with atheris.instrument_imports():\n{own}"
        imports += "\n" * bool(used) + "".join(f"import {name}\n" for name in used)
        main = ["atheris.Setup(sys.argv, TestOneInput)", "atheris.Fuzz()"]
        parts.append('if __name__ == "__main__":\n' + textwrap.indent("\n".join(main), "    "))
        return "\n\n\n".join([imports.rstrip(), *parts]) + "\n"
