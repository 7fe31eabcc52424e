"""Makes a target independent of this machine: what to install, and where its own files lie."""

import json
import os
import re
import shlex
import site
import sys
import sysconfig
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from argvfuzz.errors import UserError
from argvfuzz.export.bundle import Bundle
from argvfuzz.export.wheel import PACKAGES
from argvfuzz.targets.kind import all_settings
from argvfuzz.targets.spec import Spec

# All that a fuzzing process needs of argvfuzz's own dependencies.
_ENGINE = ("atheris", "PyYAML")
_SYSTEM = ("/bin/", "/sbin/", "/usr/", "/etc/", "/dev/")


@dataclass(frozen=True)
class Packed:
    spec: Spec  # With every path inside the bundle's root.
    requirements: list[str]


def pack(spec: Spec, modules: dict[str, str], bundle: Bundle) -> Packed:
    """`modules` are those that the target loads, each with the folder that it came from."""
    libraries = {*site.getsitepackages(), site.getusersitepackages()} - set(spec.path)
    standard = sysconfig.get_path("stdlib")
    theirs = {name: folder for name, folder in modules.items() if name not in PACKAGES}
    installed = [name for name, folder in theirs.items() if folder in libraries]
    loose = {it for it in theirs.values() if it not in libraries and not it.startswith(standard)}
    program = _script_owner(spec)

    commands = [it for it in all_settings().values() if it.is_command and it in spec]
    needs_folder = spec.folder in loose or commands
    folder = bundle.take(spec.folder) if needs_folder else bundle.find(spec.folder)
    requirements = [_requirement(it, bundle) for it in (*_owners(installed), *program)]
    # What is left came from an editable install or from PYTHONPATH.
    path = [*spec.path, *sorted(loose - {*spec.path, spec.folder})]

    def taken(path: str) -> str:
        return str(bundle.take(path, map(Path, spec.kind.companions(path))))

    packed = spec.replace(folder=str(folder or bundle.root), path=tuple(path)).moved(taken)
    packed = packed.replace(**{it.name: _portable(spec[it], spec, bundle) for it in commands})
    return Packed(packed, [*_engine_requirements(), *sorted(set(requirements))])


def _engine_requirements() -> list[str]:
    declared = metadata.requires("argvfuzz") or ()
    wanted = tuple(name.lower() for name in _ENGINE)
    return [line.partition(";")[0] for line in declared if line.lower().startswith(wanted)]


def _owners(modules: list[str]) -> list[metadata.Distribution]:
    # Every grammar loads PyYAML, which the engine's requirements cover.
    wanted = set(modules) - {"yaml", "_yaml"}
    known = metadata.packages_distributions() if wanted else {}
    return [metadata.distribution(name) for module in wanted for name in known.get(module, ())]


def _script_owner(spec: Spec) -> list[metadata.Distribution]:
    """The installed distribution of a console script, whose metadata names its function."""
    script = spec.kind.python_code
    if script is None or ":" in script or script == "argvfuzz":
        return []
    if any(_provides(it, script) for it in metadata.distributions(path=list(spec.path))):
        return []
    return [it for it in metadata.distributions() if _provides(it, script)][:1]


def _provides(distribution: metadata.Distribution, script: str) -> bool:
    if distribution.entry_points.select(group="console_scripts", name=script):
        return True
    return f"/bin/{script}," in (distribution.read_text("RECORD") or "")


def _requirement(distribution: metadata.Distribution, bundle: Bundle) -> str:
    """What did not come from an index is never asked of one, where a stranger may own its name."""
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if not origin:
        return f"{distribution.name}=={distribution.version}"
    url, below = origin["url"], origin.get("subdirectory", "")
    if url.startswith("file:"):
        source = Path(unquote(urlsplit(url).path), below)
        if not source.exists():
            raise UserError(
                f"{distribution.name} was installed from {source}, which is gone. Install it again,"
                " or name its folder with --path."
            )
        return shlex.quote(os.path.join(".", os.path.relpath(bundle.take(source), bundle.root)))
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{distribution.name} @ {url}" + (f"#subdirectory={below}" if below else "")


def _portable(command: str, spec: Spec, bundle: Bundle) -> str:
    folder = bundle.take(spec.folder)

    def portable(word: str) -> str:
        given = re.sub(r"^-[\w-]+=", "", word)
        flag = word.removesuffix(given)
        path = os.path.join(spec.folder, given)
        if os.sep not in given or not os.path.exists(path):
            return word
        if re.fullmatch(r"python[\d.]*", os.path.basename(given)):
            return f"{flag}python3"
        if given.startswith(_SYSTEM) and not bundle.find(path):
            return word
        relative = os.path.relpath(bundle.take(path), folder)
        return flag + (relative if os.sep in relative else os.path.join(".", relative))

    command = shlex.join(map(portable, shlex.split(command)))
    if local := local_path_in(command, spec):
        raise UserError(
            f"The command names {local}, which no other machine has. Write its paths as"
            " seen from the current folder."
        )
    return command


def local_path_in(text: str, spec: Spec) -> str | None:
    folders = (spec.folder, *spec.path, os.path.expanduser("~"), sys.prefix)
    own = (os.path.join(it, "") for it in folders if it != os.sep)
    return next((it for it in own if it in text and not it.startswith(_SYSTEM)), None)
