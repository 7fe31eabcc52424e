"""What a run takes from the project for one target."""

import os
from typing import TYPE_CHECKING

from argvfuzz.targets.settings import NO_PROJECT
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.checkout.gathering import Taken


def taken_for(spec: Spec) -> "Taken | None":
    """Nothing if the target is no program, or the user has turned this off."""
    if NO_PROJECT not in spec.kind.settings or spec[NO_PROJECT]:
        return None
    from argvfuzz.checkout.gathering import gather

    name = spec.kind.program.removesuffix(".py")
    module = name.partition(":")[0]
    top = module.partition(".")[0]
    names = {module, top, top.replace("_", "-"), module.rpartition(".")[2]} - {
        "",
        "__main__",
        "main",
    }
    packages = (os.path.join(folder, top.replace("-", "_")) for folder in spec.path)
    return gather(spec.folder, names or {name}, next(filter(os.path.isdir, packages), None))
