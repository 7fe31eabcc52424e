"""The settings of a policy's target."""

from collections.abc import Sequence

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.targets.settings import Setting
from argvfuzz.targets.spec import Spec

POLICY = Setting("policy", "", "Fuzz this allow/deny function.", "MODULE:FUNCTION")
COMMAND = Setting("policy_command", "", "Fuzz this allow/deny program.", "COMMAND", is_command=True)
HOOK = Setting("policy_hook", "", "Fuzz this PreToolUse hook.", "COMMAND", is_command=True)
SHELL = Setting("shell", False, "Give the policy shell strings, and not argvs.")
FORBID: Setting[tuple[str, ...]] = Setting(
    "forbid", (), "The policy must stop lines with this.", "EFFECT"
)
REQUIRE = Setting("require", "", 'With "deny", to ask does not stop a line.', "deny")


def takes_strings(spec: Spec) -> bool:
    return spec[SHELL] or HOOK in spec


def unknown_effect(effect: str, owner: str, known: Sequence[str]) -> UserError:
    return UserError(
        f'--forbid: {owner} no effect "{effect}".{did_you_mean(effect, known)}'
        f" The effects are: {', '.join(known) or 'none'}."
    )
