"""The settings of a policy's target."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.quoting import listed
from argvfuzz.targets.settings import Setting, always
from argvfuzz.targets.spec import Spec

if TYPE_CHECKING:
    from argvfuzz.execute.policy.agents import Agent

POLICY = Setting("policy", "", "Fuzz this allow/deny function.", "MODULE:FUNCTION")
COMMAND = Setting("policy_command", "", "Fuzz this allow/deny program.", "COMMAND", is_command=True)
HOOK = Setting("policy_hook", "", "Fuzz this coding agent's hook.", "COMMAND", is_command=True)
RULES = Setting(
    "policy_rules",
    "",
    "Fuzz these permission rules of Claude Code.",
    "SETTINGS.json",
    is_path=always,
)
AGENT = Setting(
    "agent", "claude", "Read the hook's answer as this agent does.", "claude|codex|gemini|copilot"
)
SHELL = Setting("shell", False, "Give the policy shell strings, and not argvs.")
FORBID: Setting[tuple[str, ...]] = Setting(
    "forbid", (), "The policy must stop lines with this.", "EFFECT"
)
REQUIRE = Setting("require", "", 'With "deny", to ask does not stop a line.', "deny")


def takes_strings(spec: Spec) -> bool:
    return spec[SHELL] or HOOK in spec or RULES in spec


def agent_of(spec: Spec) -> "Agent":
    from argvfuzz.execute.policy.agents import AGENTS

    if (name := spec[AGENT]) not in AGENTS:
        known = listed(list(AGENTS), "or")
        raise UserError(f'--agent takes {known}, not "{name}".{did_you_mean(name, AGENTS)}')
    return AGENTS[name]


def unknown_effect(effect: str, owner: str, known: Sequence[str]) -> UserError:
    return UserError(
        f'--forbid: {owner} no effect "{effect}".{did_you_mean(effect, known)}'
        f" The effects are: {', '.join(known) or 'none'}."
    )
