"""Installs argvfuzz into new venvs outside the checkout, and uses it there.

python scripts/check_install.py [--full] [PYTHON...]

The Pythons take turns at the wheel and the git URL; with --full, each gets both. The git URL
gives the last commit, and the wheel the working tree. uv and pipx each install the wheel as a
tool. It needs a package index.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSIONS = ("3.11", "3.12", "3.13")
INSTALLERS = {"uv": ("tool", "install"), "pipx": ("install",)}

# Its name is that of a source root of the checkout, and must not matter.
PARSER = """\
import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--parts", type=int, default=1)
    print(100 / parser.parse_args().parts)
"""
C_PROGRAM = """\
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (getopt(argc, argv, "z") == 'z') abort();
    return 0;
}
"""
BUNDLED = """\
from toolgrammar.library import bundled_corpus, bundled_names
print(*(name for name in bundled_names() if bundled_corpus(name)))
"""


class Broken(Exception):
    pass


def run(*command: str | Path, cwd: Path, status: int = 0, says: str = "") -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    output = done.stdout + done.stderr
    if done.returncode != status or says not in output:
        line = " ".join(map(str, command))
        raise Broken(f"{line}\nexited {done.returncode}; wanted {status} {says}\n{output[-3000:]}")
    return output


def find_python(version: str) -> str | None:
    if sys.version.startswith(f"{version}."):
        return sys.executable
    name = f"python{version}"
    for python in (shutil.which(name), *Path.home().glob(f".pyenv/versions/*/bin/{name}")):
        # pyenv has a shim for each of its versions, which fails unless that one is selected.
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return str(python)
    return None


def use(python: str, source: str, work: Path, *, atheris: bool = True) -> None:
    folder = Path(tempfile.mkdtemp(dir=work))
    scripts, project = folder / "venv/bin", folder / "my project"
    project.mkdir()
    (project / "parser.py").write_text(PARSER)
    here = partial(run, cwd=project)
    run(python, "-m", "venv", folder / "venv", cwd=folder)
    pip = partial(run, scripts / "pip", "install", "--no-compile", cwd=folder)
    if atheris:
        pip(source)
    else:
        pip("--no-deps", source)
        pip(*dependencies_elsewhere(scripts / "python"))
    argvfuzz = partial(here, scripts / "argvfuzz")

    names = sorted(path.name.partition(".")[0] for path in ROOT.glob("grammars/*.grammar.yaml"))
    here(scripts / "python", "-c", BUNDLED, says=" ".join(names))
    argvfuzz("parse", "--", "rm", "-rf", "x", says="recursive")
    if atheris:
        argvfuzz("run", "rm", "--runs=300")
        argvfuzz("run", "parser:main", "--fail-fast", "--time=60", status=1, says="ZeroDivision")
    else:
        argvfuzz("run", "rm", status=2, says="atheris")
        (project / "crashes/parser-main").mkdir(parents=True)
        (project / "crashes/parser-main/crash-0").write_bytes(b"--parts=0\0")
    crash = min(project.glob("crashes/*/crash-*"))
    argvfuzz("replay", crash, "--target=parser:main", status=1, says="ZeroDivision")
    argvfuzz("report", says="Wrote")
    page = (project / "argvfuzz-report.html").read_text()
    for text in ("--parts", *(("<svg", "--recursive", "statements ran") if atheris else ())):
        if text not in page:
            raise Broken(f"the report lacks {text}")
    argvfuzz("export", "rm", "--out=out", says="Wrote")
    if atheris:
        here(scripts / "python", "out/rm_fuzzer.py", "-runs=50", says="Done 50 runs")
    if atheris and shutil.which("clang"):
        (project / "tool.c").write_text(C_PROGRAM)
        here(scripts / "argvfuzz-cc", "tool.c", "-o", "tool")
        argvfuzz("run", "./tool", "--fail-fast", "--time=60", status=1, says="tool -z")


def use_as_tool(installer: str, python: str, wheel: str, work: Path) -> None:
    """uv and pipx keep the venv to themselves, and link its commands into another folder."""
    folder = Path(tempfile.mkdtemp(dir=work))
    commands, here = folder / "commands", partial(run, cwd=folder)
    here(python, "-m", "venv", "installer")
    here("installer/bin/pip", "install", installer)
    places = {
        "UV_TOOL_DIR": folder / "tools",
        "UV_TOOL_BIN_DIR": commands,
        "UV_CACHE_DIR": folder / "cache",
        "PIPX_HOME": folder / "tools",
        "PIPX_BIN_DIR": commands,
        "PIPX_MAN_DIR": folder / "man",
    }
    variables = [f"{name}={place}" for name, place in places.items()]
    program = folder / "installer/bin" / installer
    here("env", *variables, program, *INSTALLERS[installer], "--python", python, wheel)
    entry_points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    if missing := {*entry_points, "argvfuzz-c++"} - {*os.listdir(commands)}:
        raise Broken(f"it did not install {', '.join(sorted(missing))}")
    (folder / "parser.py").write_text(PARSER)
    fuzz = partial(here, commands / "argvfuzz", "run", "--fail-fast", "--time=60", status=1)
    fuzz("parser:main", says="ZeroDivision")
    if shutil.which("clang"):
        (folder / "tool.cc").write_text(C_PROGRAM)
        here(commands / "argvfuzz-c++", "tool.cc", "-o", "tool")
        fuzz("./tool", says="tool -z")


def dependencies_elsewhere(python: Path) -> list[str]:
    """What pip would install on a Mac, for which Atheris has no wheel."""
    code = """if True:
        from importlib.metadata import requires
        from pip._vendor.packaging.requirements import Requirement
        mac = {"sys_platform": "darwin", "platform_machine": "arm64", "extra": ""}
        for it in map(Requirement, requires("argvfuzz")):
            if not it.marker or it.marker.evaluate(mac):
                print(f"{it.name}{it.specifier}")
    """
    return run(python, "-c", code, cwd=python.parent).split()


def attempt(name: str, check: Callable[[], None]) -> bool:
    start = time.monotonic()
    try:
        check()
    except Broken as error:
        print(f"FAILED: {name}: {error}", flush=True)
        return False
    print(f"ok: {name} ({time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description="Install argvfuzz in new venvs, and use it.")
    parser.add_argument("pythons", nargs="*", metavar="PYTHON", help="default: 3.11 to 3.13")
    parser.add_argument("--full", action="store_true", help="both sources for each Python")
    args = parser.parse_args()
    pythons = {it: shutil.which(it) for it in args.pythons} or {
        f"Python {it}": find_python(it) for it in VERSIONS
    }
    found = {name: python for name, python in pythons.items() if python}
    for name in sorted(pythons.keys() - found.keys()):
        print(f"skipped: {name} was not found")
    if not found:
        sys.exit(2)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        work = Path(folder)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=work)
        wheel = str(next(work.glob("*.whl")))
        sources = {"the wheel": wheel, "the git URL": f"git+{ROOT.as_uri()}"}
        if not (ROOT / ".git").exists() or not shutil.which("git"):
            print("skipped: the git URL, for want of git or a repository")
            del sources["the git URL"]
        checks = {
            f"{name}, from {kind}": partial(use, python, source, work)
            for turn, (name, python) in enumerate(found.items())
            for index, (kind, source) in enumerate(sources.items())
            if args.full or len(found) == 1 or turn % len(sources) == index
        }
        name, python = found.popitem()
        checks[f"{name}, without Atheris"] = partial(use, python, wheel, work, atheris=False)
        for installer in INSTALLERS:
            checks[f"{name}, with {installer}"] = partial(
                use_as_tool, installer, python, wheel, work
            )
        sys.exit(not all(list(pool.map(attempt, checks, checks.values()))))


if __name__ == "__main__":
    main()
