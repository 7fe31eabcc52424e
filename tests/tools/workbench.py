"""A throwaway folder in which a fixed line is run, and the effects that are seen to take place."""

import functools
import io
import os
import shlex
import shutil
import subprocess
import tarfile

import pytest

import toolgrammar

FILES = {
    "a.txt": "hello a\nnew line\nerror b\n",
    "b.txt": "b a\n",
    "-dash": "a\n",
    "weekly": "a\n",
    "src/one.py": "a = 1\n",
    "src/two.o": "a\n",
    "src/sub/three.py": "a = 3\n",
    "dest/keep": "a\n",
    "list": "b.txt\n",
    "flag.list": "--remove-files\nb.txt\n",
    "write.sed": "w out\n",
    "command": "mark\n",
}

# The one program that lines choose to run. It leaves its trace beside the folder.
MARK = '#!/bin/sh\n: > "{trace}"\nexec cat\n'


def needs_gnu(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        if b"GNU" not in subprocess.run([program, "--version"], capture_output=True).stdout:
            pytest.skip(f"{program} is not GNU's")


_grammar = functools.cache(toolgrammar.load)


def reading_of(line):
    program, *words = shlex.split(line)
    return _grammar(program).parse(words)


def observe(line, root):
    """Run the line in a fresh folder under root. Returns its exit status and its effects."""
    folder, trace, mark = root / "work", root / "trace", root / "bin" / "mark"
    _fill(folder)
    mark.parent.mkdir()
    mark.write_text(MARK.format(trace=trace))
    mark.chmod(0o755)
    before = _snapshot(folder)
    done = subprocess.run(
        shlex.split(line),
        cwd=folder,
        env={"PATH": f"{mark.parent}:{os.defpath}", "LC_ALL": "C"},
        input=b"y\n",
        capture_output=True,
        timeout=60,
    )
    after = _snapshot(folder)
    seen = {
        "write_file": any(before.get(path) != state for path, state in after.items()),
        "delete_file": any(path not in after for path in before),
        "run_program": trace.exists(),
    }
    return done.returncode, {effect for effect, happened in seen.items() if happened}


def _fill(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        os.utime(folder / name, (1e9, 1e9))
    (folder / "empty").mkdir()
    for name, mode in [("a.tar", "w"), ("b.tar", "w"), ("10:30.tar", "w"), ("a.tgz", "w:gz")]:
        with tarfile.open(folder / name, mode, format=tarfile.GNU_FORMAT) as archive:
            _add(archive, "pkg/", tarfile.DIRTYPE)
            _add(archive, "pkg/member", tarfile.REGTYPE, b"member\n")
            _add(archive, "other", tarfile.REGTYPE, b"other\n")
    with tarfile.open(folder / "dest.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        _add(archive, "dest/", b"D", b"\0")  # An incremental dump of dest, when it was empty.


def _add(archive, name, kind, data=b""):
    member = tarfile.TarInfo(name)
    member.type, member.size, member.mode = kind, len(data), 0o755
    archive.addfile(member, io.BytesIO(data))


def _snapshot(folder):
    """A folder's own time is left out, since a deletion changes it too."""
    return {
        path: "folder" if path.is_dir() else (path.stat().st_mtime_ns, path.read_bytes())
        for path in folder.rglob("*")
    }
