"""Has mypyc turn the named sources into C, and describes the extensions in `LIBRARY.json`.

    translation LIBRARY SOURCE...

mypyc prints, exits and patches setuptools, so this runs as a process of its own.
"""

import json
import sys
from pathlib import Path

from mypyc.build import mypycify


def translate(library: str, *sources: str) -> None:
    # Several libraries are translated at once, and would lock each other out of one cache.
    options = ["--config-file=", f"--cache-dir={library}.cache", "--follow-imports=silent"]
    # One C file a module lets only the code under test be compiled with coverage.
    extensions = mypycify(
        [*options, "--ignore-missing-imports", *sources],
        multi_file=True,
        group_name=library,
        target_dir=library,
    )
    described = [
        {
            "name": extension.name,
            "sources": extension.sources,
            "flags": [*extension.extra_compile_args, *(f"-I{d}" for d in extension.include_dirs)],
        }
        for extension in extensions
    ]
    Path(f"{library}.json").write_text(json.dumps(described))


if __name__ == "__main__":
    translate(*sys.argv[1:])
