"""Puts an export together."""

import json
import math
import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from argvfuzz.export import against, programs
from argvfuzz.export.bundle import Bundle
from argvfuzz.export.inputs import dictionary, seed_corpus
from argvfuzz.export.packing import pack
from argvfuzz.export.survey import survey
from argvfuzz.export.wheel import own_wheel
from argvfuzz.export.writing import File, write
from argvfuzz.targets.spec import Spec

WORKFLOW = "cflite_pr.yml"


@dataclass(frozen=True)
class Export:
    fuzzer: Path
    root: Path  # The folder that the Docker image copies.
    copied: list[Path]  # What the target needs from outside the root.
    kept: list[str]  # Files that the user has edited.
    private: list[Path]  # Left out of the copies.


def export(spec: Spec, out: Path, force: bool, build_command: str | None = None) -> Export:
    programs.check(spec, build_command)
    spec = against.exportable(spec)
    # ClusterFuzz runs no fuzzer with another character in its name.
    name = re.sub(r"[^A-Za-z0-9]+", "_", f"{spec.shared_slug}_fuzzer").lstrip("_")
    found = survey(spec)
    bundle = Bundle(Path(spec.folder), out, name)
    template, own_values = programs.steps(spec, build_command, bundle)
    # What the target may only read stays on this machine.
    packed = pack(spec.replace(allow_read=()), found.modules, bundle)
    here = os.path.relpath(bundle.out, bundle.root)
    wheel_name, wheel = own_wheel()
    values = {
        "NAME": name,
        "SETTINGS": _literal(packed.spec.as_json(str(bundle.root))),
        "ROOT": json.dumps(os.path.relpath(bundle.root, bundle.out)),
        "HERE": shlex.quote(here),
        "BUILD_SCRIPT": json.dumps(os.path.normpath(f"{here}/build.sh"), ensure_ascii=False),
        "REQUIREMENTS": "\n".join(packed.requirements),
        "MAX_LEN": spec.kind.libfuzzer_flags.get("max_len", "4096"),
        "TIMEOUT": str(math.ceil(spec.timeout)),
    }
    files = {
        f"{name}.py": File(_filled("fuzzer.py", values), executable=True),
        f"{name}_seed_corpus.zip": File(seed_corpus(spec, Path(spec.folder), found.seeds)),
        f"{name}.dict": File(dictionary(spec, found.words)),
        f"{name}.options": File(_filled("options", values)),
        f"{name}.requirements.txt": File(_filled("requirements.txt", values)),
        "build.sh": File(_filled("build.sh", values), executable=True),
        **{it: File(_filled(it, values)) for it in ("Dockerfile", "project.yaml", WORKFLOW)},
        wheel_name: File(wheel),
    }
    if template:
        files[f"{name}.build.sh"] = File(_filled(template, own_values))
    private = _private_among(spec, bundle.copies.values())
    for place, source in bundle.copies.items():
        if source not in private:
            files[str(place)] = File(source.read_bytes(), os.access(source, os.X_OK))
    ours = (f"{bundle.folder}/", "argvfuzz-")
    kept = write(out, files, lambda old: old.startswith(ours), force)
    return Export(out / f"{name}.py", bundle.root, bundle.carried, kept, private)


def _private_among(spec: Spec, sources: Iterable[Path]) -> list[Path]:
    """The private files that the target has taken secrets from, or that hold a credential."""
    files = spec.secrets.files
    if files is None:
        return []
    read = {os.path.realpath(path) for path, _ in files.learnt}
    return [
        source
        for source in sources
        if str(source) in read
        or (
            files.is_private(str(source))
            and any(it.is_credential for it in files.secrets_of(str(source)))
        )
    ]


def _filled(template: str, values: dict[str, str]) -> bytes:
    text = (Path(__file__).parent / "templates" / f"{template}.in").read_text(encoding="utf-8")
    return os.fsencode(re.sub(r"@([A-Z_]+)@", lambda mark: values[mark[1]], text))


def _literal(settings: dict[str, object]) -> str:
    return "{\n" + "".join(f"    {key!a}: {value!a},\n" for key, value in settings.items()) + "}"
