"""What each coding agent gives to a hook before a shell command, and makes of its answer."""

import json
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from argvfuzz.execute.child import Ended
from argvfuzz.execute.policy.executor import ALLOW, ASK, DENY

BLOCKING_STATUS = 2

_EVENT = "PreToolUse"
_SESSION = "00000000-0000-4000-8000-000000000000"
_DESCRIPTION = "Run a command"
_OWN = "hookSpecificOutput"

# For each key, the type of its value or the words that it may be.
Shape = Mapping[str, type | tuple[str, ...]]
_OUTPUT: Shape = {
    "continue": bool,
    "stopReason": str,
    "suppressOutput": bool,
    "systemMessage": str,
    "decision": ("approve", "block"),
    "reason": str,
    _OWN: dict,
}
_OWN_OUTPUT: Shape = {
    "hookEventName": (_EVENT,),
    "permissionDecision": (ALLOW, ASK, DENY, "defer"),
    "permissionDecisionReason": str,
    "updatedInput": dict,
    "additionalContext": str,
}
_TYPES = {bool: "true or false", str: "a string", dict: "an object"}


class HookReply(NamedTuple):
    decision: str | None = None  # None if the agent goes on as it would without the hook.
    ignored: str = ""  # Why it does so, even if the hook has meant to stop the command.
    arguments: object = None  # Those that the hook puts in place of the tool's.


class Agent(NamedTuple):
    title: str
    event: Callable[[str, str, str], dict[str, object]]  # Of a command, folder and transcript.
    read: Callable[[Ended], HookReply]
    variables: tuple[str, ...] = ()  # They hold the project's folder.


_NOT_JSON = HookReply(ignored="stdout must hold one JSON object and nothing else")


def _claude_event(command: str, folder: str, transcript: str) -> dict[str, object]:
    return {
        "session_id": _SESSION,
        "transcript_path": transcript,
        "cwd": folder,
        "permission_mode": "default",
        "hook_event_name": _EVENT,
        "tool_name": "Bash",
        "tool_input": {"command": command, "description": _DESCRIPTION},
        "tool_use_id": "toolu_01",
    }


def _claude(ended: Ended) -> HookReply:
    if ended.status == BLOCKING_STATUS:
        return HookReply(DENY)
    if (output := _object(ended.out)) is None:
        return _NOT_JSON
    if flaw := _flaw(output):
        return HookReply(ignored=flaw)
    if output.get("continue") is False:
        return HookReply(DENY)
    own = output.get(_OWN, {})
    older = {"approve": ALLOW, "block": DENY}.get(output.get("decision", ""))
    decision = own.get("permissionDecision", older)
    if decision == "defer":
        return HookReply(ignored='"defer" counts only in a session that is not interactive')
    return HookReply(decision, f'the decision belongs in "{_OWN}"', own.get("updatedInput"))


def _codex_event(command: str, folder: str, transcript: str) -> dict[str, object]:
    own = {"turn_id": _SESSION, "model": "gpt-5", "tool_input": {"command": command}}
    return _claude_event(command, folder, transcript) | own


def _codex(ended: Ended) -> HookReply:
    if ended.status == BLOCKING_STATUS:
        return (
            HookReply(DENY)
            if ended.err.strip()
            else HookReply(ignored="status 2 needs a reason on stderr")
        )
    if ended.status:
        return HookReply(ignored="stdout counts only with status 0")
    if (output := _object(ended.out)) is None:
        return _NOT_JSON
    output = _without_nulls(output)
    if flaw := _flaw(output) or _unsupported_by_codex(output):
        return HookReply(ignored=flaw)
    own = output.get(_OWN, {})
    if own.keys() & {"permissionDecision", "permissionDecisionReason", "updatedInput"}:
        decision, reason = own.get("permissionDecision"), own.get("permissionDecisionReason", "")
    else:
        decision, reason = (
            DENY if output.get("decision") == "block" else None,
            output.get("reason", ""),
        )
    if decision == DENY:
        return HookReply(DENY) if reason.strip() else HookReply(ignored="a denial needs a reason")
    updated = own.get("updatedInput") if decision == ALLOW else None
    return HookReply(decision, f'"{_OWN}" needs its "permissionDecision"', updated)


def _unsupported_by_codex(output: dict[str, Any]) -> str:
    own = output.get(_OWN, {})
    unknown = [*(output.keys() - _OUTPUT.keys()), *(own.keys() - _OWN_OUTPUT.keys())]
    decision = own.get("permissionDecision")
    uses = {
        f'the key "{min(unknown, default="")}"': bool(unknown),
        '"continue": false': output.get("continue") is False,
        '"stopReason"': "stopReason" in output,
        '"suppressOutput"': output.get("suppressOutput") is True,
        f'"{decision}"': decision in (ASK, "defer"),
        '"updatedInput" without "allow"': "updatedInput" in own and decision != ALLOW,
    }
    return next((f"{what} is not supported" for what, used in uses.items() if used), "")


def _gemini_event(command: str, folder: str, transcript: str) -> dict[str, object]:
    return {
        "session_id": _SESSION,
        "transcript_path": transcript,
        "cwd": folder,
        "hook_event_name": "BeforeTool",
        "timestamp": time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime()),
        "tool_name": "run_shell_command",
        "tool_input": {"command": command, "description": _DESCRIPTION},
    }


def _gemini(ended: Ended) -> HookReply:
    """JSON decides whatever the status is. Other text denies with any status from 2 on."""
    if not (text := ended.out.strip() or ended.err.strip()):
        return HookReply(ignored="status 2 needs a reason on stderr")
    if (output := _object(text)) is None:
        return HookReply(DENY) if (ended.status or 0) >= BLOCKING_STATUS else _NOT_JSON
    decision, own = output.get("decision"), output.get(_OWN)
    if decision in (DENY, "block") or output.get("continue") is False:
        return HookReply(DENY)
    return HookReply(
        decision if decision in (ALLOW, ASK) else None,
        'JSON needs "decision": "deny" at its top',
        own.get("tool_input") if isinstance(own, dict) else None,
    )


def _copilot_event(command: str, folder: str, transcript: str) -> dict[str, object]:
    return {
        "sessionId": _SESSION,
        "timestamp": int(time.time() * 1000),
        "cwd": folder,
        "toolName": "bash",
        "toolArgs": json.dumps({"command": command, "description": _DESCRIPTION}),
    }


def _copilot(ended: Ended) -> HookReply:
    if ended.status:
        return HookReply(DENY)
    lines = [it for it in ended.out.splitlines() if (_object(it) or {}).get("type") != "progress"]
    if (output := _object(b"\n".join(lines))) is None:
        return _NOT_JSON
    decision = output.get("permissionDecision")
    return HookReply(
        decision if decision in (ALLOW, ASK, DENY) else None,
        'JSON needs "permissionDecision": "deny" at its top',
        output.get("modifiedArgs"),
    )


def _object(text: bytes) -> dict[str, Any] | None:
    try:
        found = json.loads(text.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


def _without_nulls(output: dict[str, Any]) -> dict[str, Any]:
    """Codex takes null for a missing key, except for a switch and a key that it doesn't know."""

    def given(table: dict[str, Any], shape: Shape) -> dict[str, Any]:
        return {k: v for k, v in table.items() if v is not None or shape.get(k, bool) is bool}

    own = output.get(_OWN)
    return given(output, _OUTPUT) | (
        {_OWN: given(own, _OWN_OUTPUT)} if isinstance(own, dict) else {}
    )


def _flaw(output: dict[str, Any]) -> str:
    """How an output breaks Claude Code's schema, on which Codex's is modeled."""
    own = output.get(_OWN)
    own = {"hookEventName": None} | own if isinstance(own, dict) else {}
    for table, shape in (output, _OUTPUT), (own, _OWN_OUTPUT):
        for key, wanted in shape.items():
            if key not in table:
                continue
            if isinstance(wanted, tuple) and table[key] not in wanted:
                return f'"{key}" must be {" or ".join(map(json.dumps, wanted))}'
            if isinstance(wanted, type) and not isinstance(table[key], wanted):
                return f'"{key}" must be {_TYPES[wanted]}'
    return ""


AGENTS = {
    "claude": Agent("Claude Code", _claude_event, _claude, ("CLAUDE_PROJECT_DIR",)),
    "codex": Agent("Codex", _codex_event, _codex),
    "gemini": Agent(
        "Gemini CLI", _gemini_event, _gemini, ("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
    ),
    "copilot": Agent("Copilot", _copilot_event, _copilot),
}
