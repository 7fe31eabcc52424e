"""With which options an earlier finding is tried again, and when its passing proves nothing."""

import os

from argvfuzz.engine.builds import Build
from argvfuzz.errors import UserError
from argvfuzz.observe.ending import Ending
from argvfuzz.observe.failure import DIFFERENCE, Failure
from argvfuzz.store.findings import Record
from argvfuzz.targets.kind import all_settings
from argvfuzz.targets.settings import AGAINST, ENV
from argvfuzz.targets.spec import Spec

STILL_ALLOWED = (
    "the policy still allows it, though it no longer counts as having the effect."
    " Delete the finding if the line is harmless."
)


def is_still_allowed(stored: Failure, ending: Ending) -> bool:
    """Whether a policy lets a line through that once had a forbidden effect."""
    return stored.effect is not None and ending is Ending.ALLOWED


def own_spec(record: Record, current: Spec) -> Spec:
    """The spec that `replay` would use. Raises UserError if something that it needs is gone."""
    # A record never takes a run out of its sandbox.
    spec = record.spec.replace(sandbox=record.spec.sandbox or current.sandbox)
    if record.failure.check != DIFFERENCE:  # This run says whether a failure is preexisting.
        spec = spec.replace(against=current[AGAINST])
    # An accepted finding has only the name of a credential, and this run may have its value.
    given = {option.partition("=")[0]: option for option in current[ENV]}
    spec = spec.replace(env=tuple(given.get(option, option) for option in spec[ENV]))
    if spec == current:
        return current

    def require(path: str) -> str:
        if not os.path.exists(path):
            raise UserError(f"{path} is gone.")
        return path

    return spec.moved(require).kind.with_project_settings()


def excused_as_in(current: Spec, own: Spec) -> Spec:
    """`own`, with what the user has since declared to be no failure."""
    excuses = (setting for setting in all_settings().values() if setting.excuses)
    return own.replace(**{it.name: (*dict.fromkeys((*current[it], *own[it])),) for it in excuses})


def doubt_about(record: Record, current: Spec, build: Build) -> str | None:
    """What the finding was made with, and this run can't give it."""
    if current.sandbox and not record.spec.sandbox:
        return "it was found with --no-sandbox. argvfuzz replay tries it so."
    if record.build not in (Build().name, build.name):
        return f"it was found on the {record.build} build. argvfuzz replay tries it there."
    return None
