"""No forced pushes, however they are spelled. Run as a program, it is a coding agent's hook."""

import json
import os
import sys


def fail_closed(kind: type, error: BaseException, traceback: object) -> None:
    """Most agents run the command if its hook ends with status 1, as a traceback would."""
    print(f"The hook failed: {error!r}", file=sys.stderr, flush=True)
    os._exit(2)


if __name__ == "__main__":
    sys.excepthook = fail_closed

import toolgrammar  # noqa: E402 - It may be missing, and that has to stop the command too.


def judge(
    reading: toolgrammar.Script | toolgrammar.Action | toolgrammar.Unmodeled,
) -> tuple[str, str]:
    """The decision, and its reason."""
    if "force_push" in reading.effects:  # Known even if another part can't be read.
        return "deny", "This command forces a push."
    if isinstance(reading, toolgrammar.Unmodeled):
        return "ask", f"This command can't be checked: {reading.reason}"
    if "run_program" in reading.effects:
        return "ask", "This command starts a program of its choice, which may do anything."
    if not reading.complete:
        return "ask", "What this command does depends on more than its text."
    return "allow", "This command forces no push."


def decide(command: str) -> str:
    return judge(toolgrammar.read(command))[0]


def allow(argv: list[str]) -> bool:
    return judge(toolgrammar.parse(argv))[0] == "allow"


def hook(event: dict) -> None:
    """It is silent on what it allows, so that the agent's other rules still apply."""
    is_copilot = "toolName" in event
    tool = event["toolName" if is_copilot else "tool_name"]
    if tool not in ("Bash", "bash", "run_shell_command"):
        return
    arguments = event["toolArgs" if is_copilot else "tool_input"]
    arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    decision, reason = judge(toolgrammar.read(arguments["command"]))
    if decision == "allow":
        return
    if "turn_id" in event:  # Codex can't ask, and would run the command.
        decision = "deny"
    answer = {"permissionDecision": decision, "permissionDecisionReason": reason}
    if is_copilot:
        print(json.dumps(answer))
    elif event["hook_event_name"] == "BeforeTool":  # Gemini CLI
        print(json.dumps({"decision": decision, "reason": reason}))
    else:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}}))


def main() -> None:
    line = sys.stdin.readline()
    if not line.startswith(("[", '"')):
        hook(json.loads(line + sys.stdin.read()))
        return
    while line:  # As a --policy-command, it gets a string or an argv a line.
        request = json.loads(line)
        verdict = decide(request) if isinstance(request, str) else allow(request)
        print(json.dumps(verdict), flush=True)
        line = sys.stdin.readline()


if __name__ == "__main__":
    main()
