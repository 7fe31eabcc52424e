"""Python imports this as it starts, since its folder is first on PYTHONPATH."""

import contextlib
import os
import sys

if __name__ == "sitecustomize":
    folder = os.path.dirname(__file__)
    __import__("_argvfuzz_recording.hooks", fromlist=["install"]).install(folder)
    sys.path[:] = [it for it in sys.path if it != folder]
    # The environment may have a module of this name too.
    ours = sys.modules.pop(__name__)
    with contextlib.suppress(ImportError):
        __import__(__name__)
    sys.modules.setdefault(__name__, ours)
