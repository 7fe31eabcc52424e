"""Published programs and earlier versions of argvfuzz, installed once outside the project.

Their code runs only in the sandbox, so nothing is built by pip or by a setup script outside it.
"""

import contextlib
import fcntl
import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

from argvfuzz.execute import sandbox

ROOT = Path(__file__).parent.parent
_USERS_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("ARGVFUZZ_BENCH_CACHE") or _USERS_CACHE / "argvfuzz/bench").resolve()

_PIP = [sys.executable, "-m", "pip", "--quiet"]
# pip runs a source distribution's setup script even to download it. unearth doesn't.
_DOWNLOADER = [
    "unearth==0.19.0",
    "anyio==4.17.0",
    "h11==0.16.0",
    "httpcore2==2.18.4",
    "httpx2==2.18.4",
    "idna==3.22",
    "packaging==26.4",
    "truststore==0.10.5",
    "typing-extensions==4.16.0",
]
_BUILDER = ["setuptools==69.5.1", "wheel==0.43.0"]


def call(*command: str | Path, **options) -> str:
    """What a command of ours printed. It is an error if it fails."""
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, check=True, text=True, **options).stdout


def explain(error: subprocess.CalledProcessError) -> str:
    return f"{' '.join(map(str, error.cmd))} failed.\n{(error.output or '')[-3000:]}"


def confined(
    argv: list[str], folder: Path, *writable: Path, programs: Path | None = None, **variables: str
) -> str:
    """What the command printed in the sandbox. It is an error if it fails."""
    path = f"{programs or Path(sys.executable).parent}:{os.environ['PATH']}"
    rules = sandbox.Rules(
        str(folder), tuple(map(str, writable)), (str(CACHE), str(ROOT)), disk_mb=999, files=99_999
    )
    done = subprocess.run(
        sandbox.command(argv, rules),
        cwd=folder,
        env={"PATH": path, "HOME": str(folder), "TMPDIR": str(folder), **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    text = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode:
        raise subprocess.CalledProcessError(done.returncode, argv, text)
    return text


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """A folder of the cache. It is filled in place, since a build can't be moved."""
    folder = CACHE / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.state").open("a+") as state:
        fcntl.flock(state, fcntl.LOCK_EX)
        if not (state.seek(0, os.SEEK_END) and folder.is_dir()):
            print(f"Preparing {folder}", file=sys.stderr)
            state.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            state.write("complete\n")
    return folder


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def installed(pins: Sequence[str], *, complete: bool = True) -> list[str]:
    """The import path that holds these releases, and if they aren't complete what they require."""

    def install(folder: Path) -> None:
        command = [*_PIP, "install", "--only-binary=:all:", f"--target={folder}"]
        command += ["--no-deps"] * complete
        wanted = list(pins)
        while True:
            try:
                call(*command, *wanted)
                return
            except subprocess.CalledProcessError as error:
                lacking = [it for it in wanted if f"distribution found for {it}" in error.output]
                if not lacking:
                    raise
                wanted[wanted.index(lacking[0])] = str(_wheel(lacking[0]))

    if not pins:
        return []
    key = digest(sorted(pins), complete, sys.version_info[:2])
    return [str(cached(f"python/{_stem(pins[0])}-{key}", install))]


def source_distribution(pin: str) -> Path:
    """Unpacked. Copy it before anything runs there."""

    def download(folder: Path) -> None:
        environment = {**os.environ, "PYTHONPATH": installed(_DOWNLOADER)[0]}
        with tempfile.TemporaryDirectory(dir=CACHE) as staging:
            words = ["--no-binary", f"--download={staging}", pin]
            call(sys.executable, "-m", "unearth", *words, env=environment)
            (archive,) = Path(staging).iterdir()
            options = {} if archive.suffix == ".zip" else {"filter": "data"}
            shutil.unpack_archive(archive, f"{staging}/unpacked", **options)
            (project,) = Path(staging, "unpacked").iterdir()
            project.replace(folder)

    return cached(f"projects/{_stem(pin)}", download)


def _wheel(pin: str) -> Path:
    def build(folder: Path) -> None:
        shutil.copytree(source_distribution(pin), folder, dirs_exist_ok=True)
        settings = folder / "pyproject.toml"
        system = tomllib.loads(settings.read_text()) if settings.exists() else {}
        system = system.get("build-system", {})
        if system.get("build-backend", "setuptools").startswith("setuptools"):
            path = installed(_BUILDER)
            code = "from setuptools.build_meta import __legacy__ as it"
        else:
            path = installed(system["requires"], complete=False)
            code = f"import {system['build-backend']} as it"
        code += "; it.build_wheel('wheel')"
        confined([sys.executable, "-c", code], folder, PYTHONPATH=path[0])

    return next(cached(f"wheels/{_stem(pin)}", build).glob("wheel/*.whl"))


def _stem(pin: str) -> str:
    return pin.replace("==", "-")


def debian_source(package: str, suite: str = "bookworm") -> Path:
    """Unpacked and patched. The package is `name` or `name=version`."""

    def download(folder: Path) -> None:
        lists = cached(f"debian/lists-{suite}", lambda it: _update(it, suite))
        call(*_apt(lists), "source", package, cwd=folder)

    folder = cached(f"debian/{package.replace('=', '_').replace(':', '_')}", download)
    return next(it for it in folder.iterdir() if it.is_dir())


def _apt(folder: Path) -> list[str]:
    """With lists of its own, so that it needs neither root nor a deb-src entry."""
    places = {"Etc::sourcelist": folder / "sources.list", "Etc::sourceparts": os.devnull}
    places |= {"State::lists": folder / "lists", "Cache": folder / "cache"}
    return ["apt-get", *(f"-oDir::{key}={place}" for key, place in places.items())]


def _update(folder: Path, suite: str) -> None:
    mirrors = call("apt-get", "indextargets", "--no-release-info", "--format=$(REPO_URI)").split()
    mirror = next((it for it in mirrors if it.endswith("/debian/")), None)
    if mirror is None:
        sys.exit("The C programs need apt with a mirror of Debian.")
    keys = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (folder / "sources.list").write_text(f"deb-src [signed-by={keys}] {mirror} {suite} main\n")
    for name in "lists/partial", "cache":
        (folder / name).mkdir(parents=True)
    call(*_apt(folder), "--error-on=any", "update")


def unpack_revision(revision: str, folder: Path | str) -> None:
    archive = subprocess.run(["git", "archive", revision], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This needs the commit {revision}. In a shallow clone: git fetch --unshallow")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")


def checkout(revision: str) -> Path:
    """argvfuzz at a commit, installed into the folder's `.venv` as `make setup` does."""

    def install(folder: Path) -> None:
        unpack_revision(revision, folder)
        call(sys.executable, "-m", "venv", "--without-pip", folder / ".venv")
        python = folder / ".venv/bin/python"
        wanted = ["--constraint=requirements-dev.txt", "--editable=.[native]"]
        call(*_PIP, f"--python={python}", "install", *wanted, cwd=folder)
        call(python, "-m", "compileall", "-q", "parser", "harness", cwd=folder)

    with contextlib.suppress(subprocess.CalledProcessError):  # Unpacking says what is wrong.
        revision = call("git", "rev-parse", f"{revision}^{{commit}}", cwd=ROOT)[:7]
    return cached(revision, install)
