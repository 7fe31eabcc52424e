"""Builds a C driver against the probe, runs it, and judges it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from argvfuzz.drivers import confined, trial
from argvfuzz.drivers.c import blame, wrapper
from argvfuzz.drivers.c.api import Api, Function
from argvfuzz.drivers.c.roles import Role, classify
from argvfuzz.drivers.c.toolchain import FLAGS, INSTALL, LINK_FLAGS, Toolchain
from argvfuzz.drivers.verdict import DriverCoverage, Fault, Verdict
from argvfuzz.errors import UserError

_ENTRY = "LLVMFuzzerTestOneInput"
# clang 16 and later refuse these, and each is a crash in waiting.
_STRICT = ("-Werror=implicit-function-declaration", "-Werror=int-conversion", "-ferror-limit=5")
_SANITIZER_HOOKS = r"__(lsan|sanitizer)_(?!cov_)\w+|argvfuzz_\w+"
_MAY_NOT_DEFINE = re.compile(
    rf"{_SANITIZER_HOOKS}|__asan_(default|on)_\w+|malloc|calloc|realloc|free|abort|_?exit"
)
_MAY_NOT_CALL = re.compile(
    rf"{_SANITIZER_HOOKS}|__asan_(set_(death|error)\w+|unpoison_memory_region)"
    r"|(__sysv_|bsd_|sysv_)?signal|sig(action|procmask|altstack|set|ignore)|pthread_sigmask"
    r"|alarm|setitimer|v?fork|clone|daemon|exec[lv]\w*|system|popen|syscall|dlv?sym"
)
_UNCHECKED = re.compile(r"\b_*(no_sanitize\w*|no_address_safety\w*|disable_sanitizer\w*|asm)_*\b")
_COMMENTS_AND_STRINGS = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_OPTIONS = "detect_leaks=1:detect_stack_use_after_return=0:handle_abort=1:handle_sigill=1"


class CValidator:
    """Making one builds the library and the probe, once for all drivers."""

    def __init__(self, api: Api, function: Function, toolchain: Toolchain, folder: Path) -> None:
        for program in ("nm", "objcopy"):
            if shutil.which(program) is None:
                raise UserError(f"Validation needs {program}, from binutils, on PATH.")
        self._api, self._toolchain, self._folder = api, toolchain, folder
        self._name = function.name
        self._function = api.functions[function.expands_to or function.name]
        (folder / "wrapper.c").write_text(wrapper.source(api, self._function), encoding="utf-8")
        library = [self._object(path, *FLAGS) for path in toolchain.sources]
        probe = self._object(Path(__file__).with_name("probe.c"), "-g", "-O1")
        self._objects = [self._object(folder / "wrapper.c", *FLAGS), probe, *library]
        self._instrumented = self._function.static or self._has_coverage(library)
        (folder / "empty.c").write_text("int argvfuzz_driver(void) { return 0; }\n")
        if errors := self._link("empty.c", folder):
            raise UserError(self._explain(errors))

    def validate(self, source: str, seconds: float) -> Verdict:
        with confined.scratch_folder() as scratch:
            (scratch / "driver.c").write_text(source, encoding="utf-8", errors="surrogateescape")
            if verdict := self._build(source, scratch):
                return verdict
            # A sandbox without a listener lets no program change a mode, not even the linker.
            (scratch / "driver").chmod(0o700)
            argv = ["./driver", f"-print_pcs={int(self._instrumented)}", "-print_funcs=0"]
            variables = {"ASAN_OPTIONS": _OPTIONS}
            run = trial.fuzz(argv, scratch, seconds, variables, self._toolchain.libraries)
        log = run.log.replace(f"{self._folder}/", "").replace("argvfuzz_driver", _ENTRY)
        run = replace(run, log=log)
        if "started" not in run.events and "error while loading shared" in run.log:
            raise UserError(f"{run.log.strip()}. Give --link the library's path.")
        new = re.findall(r"NEW_PC: (.*)", run.log)
        gained = sum(not re.search(r" (\./)?(driver|wrapper)\.c:", place) for place in new)
        coverage = DriverCoverage(self._instrumented, gained)
        if verdict := trial.failure(run):
            verdict = blame.assign(verdict, run, self._api, self._name)
        return trial.measured(
            verdict or trial.shortcoming(run, self._name, coverage), run, coverage
        )

    def _build(self, source: str, scratch: Path) -> Verdict | None:
        ok, output = self._compile("driver.c", "driver.o", scratch, *FLAGS, *_STRICT)
        if not ok:
            if re.search(rf"error: redefinition of '{self._function.name}'", output):
                return Verdict(Fault.REDEFINED, f"The driver defines {self._name} itself.")
            errors = output[max(0, output.rfind("\n", 0, output.find("error:"))) :]
            line = re.search(r"^driver\.c:(\d+):\d+: (fatal )?error", errors, re.MULTILINE)
            message = "The driver does not compile."
            return Verdict(Fault.COMPILE, message, trial.excerpt(errors), line and int(line[1]))
        if self._function.static and not self._divert_inline_calls(scratch):
            return Verdict(Fault.REDEFINED, f"The driver defines {self._name} itself.")
        if verdict := self._inspect(source, *_symbols("driver.o", scratch)):
            return verdict
        # Only the driver's own calls go to the wrapper, not those inside the library.
        renames = [f"{self._function.symbol}={wrapper.NAME}"] * (not self._function.static)
        renames.append(f"{_ENTRY}=argvfuzz_driver")
        confined.run(["objcopy", *(f"--redefine-sym={r}" for r in renames), "driver.o"], scratch)
        if errors := self._link("driver.o", scratch):
            line = re.search(r"driver\.c:(\d+): undefined", errors)
            message = "The driver does not link."
            return Verdict(Fault.LINK, message, trial.excerpt(errors), line and int(line[1]))
        return None

    def _divert_inline_calls(self, scratch: Path) -> bool:
        """A function that a header defines has no symbol to rename, so its uses are rewritten."""
        name, toolchain = self._function.name, self._toolchain
        _, text = confined.run(
            [toolchain.clang, *toolchain.preprocessor, "-E", "-w", "driver.c"], scratch
        )
        diverted = f"({{ extern __typeof__({name}) {wrapper.NAME}; {wrapper.NAME}; }})"
        parts = [
            re.sub(rf"\b{name}\b", diverted, part) if re.match(r'# \d+ "driver\.c"', part) else part
            for part in re.split(r'^(?=# \d+ ")', text, flags=re.MULTILINE)
        ]
        (scratch / "driver.i").write_text("".join(parts), encoding="utf-8")
        return self._compile("driver.i", "driver.o", scratch, *FLAGS)[0]

    def _inspect(self, source: str, defined: set[str], used: set[str]) -> Verdict | None:
        """Symbols can't be faked by a comment, a string or a macro."""
        library = {each.symbol for each in self._api.library if not each.static}
        wanted = wrapper.NAME if self._function.static else self._function.symbol
        if copies := sorted(defined & library):
            return Verdict(Fault.REDEFINED, f"The driver defines the library's {copies[0]} itself.")
        banned = [name for name in defined if _MAY_NOT_DEFINE.fullmatch(name)]
        slots = classify(self._function.parameters, self._function)
        # A function with a command line may exit, which frees whatever it holds.
        exits = "atexit" in used and any(slot.role is Role.STRINGS for slot in slots)
        excused = {wanted, "__lsan_disable", "__lsan_enable"} if exits else {wanted}
        banned += [name for name in used - excused if _MAY_NOT_CALL.fullmatch(name)]
        banned += _UNCHECKED.findall(_COMMENTS_AND_STRINGS.sub(" ", source))
        if banned:
            message = f"The driver uses {min(banned)}, which can hide crashes, hangs or leaks."
            return Verdict(Fault.TAMPERING, message)
        if _ENTRY not in defined:
            return Verdict(Fault.LINK, f"The driver does not define {_ENTRY}.")
        if wanted in used:
            return None
        if re.search(rf"#\s*define\s+{self._name}\b", source):
            return Verdict(Fault.REDEFINED, f"The driver hides {self._name} behind a macro.")
        return Verdict(Fault.NOT_CALLED, f"The driver has no call of {self._name}.")

    def _object(self, source: Path, *flags: str) -> str:
        output = self._folder / f"{len(list(self._folder.glob('*.o')))}.o"
        ok, errors = self._compile(str(source), str(output), self._folder, *flags)
        if not ok:
            raise UserError(f"{source} does not compile:\n{trial.excerpt(errors)}")
        return str(output)

    def _compile(self, source: str, output: str, scratch: Path, *flags: str) -> tuple[bool, str]:
        command = [self._toolchain.clang, *self._toolchain.preprocessor, *flags]
        return confined.run([*command, "-c", source, "-o", output], scratch)

    def _link(self, driver: str, scratch: Path) -> str:
        """The linker's errors."""
        inputs = [driver, *self._objects, *self._toolchain.libraries]
        command = [self._toolchain.clang, *LINK_FLAGS, *inputs, "-o", "driver"]
        ok, output = confined.run(command, scratch)
        return "" if ok else output.replace(f"{scratch}/", "") or "The linker failed."

    def _has_coverage(self, objects: list[str]) -> bool:
        """Whether the file that defines the function was built with libFuzzer's coverage."""
        files = [flag for flag in self._toolchain.libraries if not flag.startswith("-")]
        folders = [flag[2:] for flag in self._toolchain.libraries if flag.startswith("-L")]
        files += [str(path) for folder in folders for path in Path(folder).glob("lib*")]
        for file in [*objects, *files]:
            defined, used = _symbols(file, self._folder)
            if self._function.symbol in defined:
                return "__sanitizer_cov_8bit_counters_init" in used
        return False

    def _explain(self, errors: str) -> str:
        if "libclang_rt" in errors and re.search("cannot (find|open)", errors):
            return f"clang lacks its libFuzzer and ASan libraries. {INSTALL}"
        advice = "Name the library that defines it, and all that it needs, with --link or --source"
        return f"{self._name} does not link. {advice}.\n{trial.excerpt(errors)}"


def _symbols(file: str, scratch: Path) -> tuple[set[str], set[str]]:
    """The functions and public data that a file defines, and the symbols that it needs."""
    listing = confined.run(["nm", "--portability", file], scratch)[1]
    symbols = re.findall(r"^([^\s@]+)\S* (\w)", listing, re.MULTILINE)
    defined = {name for name, kind in symbols if kind in "TtWiDB"}
    return defined, {name for name, kind in symbols if kind in "Uw"}
