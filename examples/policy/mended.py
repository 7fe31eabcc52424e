"""No forced pushes, however they are spelled. Run as a program, it is a PreToolUse hook."""

import json
import sys

import toolgrammar


def judge(reading: toolgrammar.Script | toolgrammar.Action | toolgrammar.Unmodeled) -> str:
    if isinstance(reading, toolgrammar.Unmodeled):
        return "ask"
    if "force_push" in reading.effects:
        return "deny"
    # Words that arrive later may be flags, and a program that the line picks may do anything.
    return "allow" if reading.complete and "run_program" not in reading.effects else "ask"


def decide(command: str) -> str:
    return judge(toolgrammar.read(command))


def allow(argv: list[str]) -> bool:
    return judge(toolgrammar.parse(argv)) == "allow"


def hook(event: dict) -> None:
    """It is silent on what it allows, so that the agent's other rules still apply."""
    if event["tool_name"] != "Bash":
        return
    decision = decide(event["tool_input"]["command"])
    if decision != "allow":
        doubt = "forces" if decision == "deny" else "may force"
        answer = {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": f"This command {doubt} a push.",
        }
        print(json.dumps({"hookSpecificOutput": answer}))


def main() -> None:
    for line in sys.stdin:
        if line.lstrip().startswith("{"):
            return hook(json.loads(line + sys.stdin.read()))
        request = json.loads(line)  # As a --policy-command, it gets a string or an argv a line.
        verdict = decide(request) if isinstance(request, str) else allow(request)
        print(json.dumps(verdict), flush=True)
    return None


if __name__ == "__main__":
    try:
        main()
    except Exception as error:  # With any status but 2 the command would run.
        print(f"The hook failed: {error!r}", file=sys.stderr)
        sys.exit(2)
