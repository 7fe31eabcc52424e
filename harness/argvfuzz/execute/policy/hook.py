"""A coding agent's PreToolUse hook: `--policy-hook COMMAND`."""

import json
import os
import re
import shlex
import shutil
from typing import Any

from argvfuzz.errors import UserError
from argvfuzz.execute import child, sandbox
from argvfuzz.execute.policy.executor import (
    ALLOW,
    ANSWERS,
    ASK,
    DENY,
    NO_ANSWER,
    Answer,
    NoVerdict,
    Policy,
    Request,
    files_named,
)
from argvfuzz.inputs.quoting import printable
from argvfuzz.observe.failure import Failure

EVENT = "PreToolUse"
PROJECT = "CLAUDE_PROJECT_DIR"

_BLOCKING_STATUS = 2
_DECISIONS = {"allow": ALLOW, "ask": ASK, "defer": ASK, "deny": DENY}
_OLDER_DECISIONS = {"approve": ALLOW, "block": DENY}
_STDERR_SHOWN = 1500
# Shells and interpreters end with the blocking status when they can't read a script.
_UNREADABLE = re.compile(r"No such file|[Cc]an(no|')t open|unexpected EOF|[Ss]yntax error")
# What a hook says when it lacks something here that it has where it is used.
_LACKING = re.compile(r"permission denied|not permitted|not found|no module|cannot find", re.I)


def words_of(command: str, folder: str) -> list[str]:
    """The words of a hook's command, with the folders that a shell would put in."""
    try:
        words = shlex.split(command)
    except ValueError:
        return []  # The shell says what is wrong with it.
    words = [re.sub(rf"\$\{{?{PROJECT}\b\}}?", lambda _: folder, word) for word in words]
    return [os.path.expanduser(os.path.expandvars(word)) for word in words]


class HookPolicy(Policy):
    slow = True

    def __init__(self, command: str, folder: str, scratch: str) -> None:
        self._command = command
        self._folder = os.path.abspath(folder)
        self._transcript = os.path.join(scratch, "transcript.jsonl")

    def files(self) -> list[str]:
        return files_named(words_of(self._command, self._folder), self._folder)

    def start(self, plain: Request, seconds: float) -> None:
        ended = self._run(plain, seconds)
        box, said = sandbox.current(), _said(ended)
        notes = box.finish().refusals if box else []
        refused = [note.subject for note in notes if "__pycache__" not in note.subject]
        lacks = ended.status != _BLOCKING_STATUS and (refused or _LACKING.search(said))
        if ended.status is None:
            trouble = f"gave no answer within {seconds:g} s"
        elif ended.status and not ended.out and (_UNREADABLE.search(said) or lacks):
            trouble = f"ended with status {ended.status}"
        else:
            return
        lines = [f'The hook "{self._command}" {trouble} on {json.dumps(plain)}.', said]
        if refused:
            lines.append(f"The sandbox refused it {refused[0]}. It may write only under TMPDIR.")
        elif re.search("denied|module", said, re.IGNORECASE):
            lines.append("--allow-read lets it read more, and --env passes a variable on.")
        raise UserError(printable("\n".join(filter(None, lines))))

    def answer(self, request: Request, seconds: float) -> Answer:
        ended = self._run(request, seconds)
        if ended.status is None:
            message = f"the hook was still running after {seconds:.2g} s"
            trace = f"stderr:\n{_said(ended)}" if ended.err else None
            raise NoVerdict(Failure(NO_ANSWER, "hang", message, (), traceback=trace), hung=True)
        if ended.status == _BLOCKING_STATUS:
            return ANSWERS[DENY]
        if answer := _decided(ended.out, request):
            return answer
        if ended.status:
            remark = f"the hook ends with status {ended.status}, and only 2 stops a command"
            return Answer(ALLOW, remark, False, _said(ended))
        remark = "the hook's output is no decision" if ended.out.strip() else "the hook is silent"
        return Answer(ALLOW, remark, False)

    def _run(self, request: Request, seconds: float) -> child.Ended:
        open(self._transcript, "a").close()
        payload = {
            "session_id": "00000000-0000-4000-8000-000000000000",
            "transcript_path": self._transcript,
            "cwd": self._folder,
            "permission_mode": "default",
            "hook_event_name": EVENT,
            "tool_name": "Bash",
            "tool_input": {"command": request, "description": "Run a command"},
            "tool_use_id": "toolu_01",
        }
        return child.run(
            [shutil.which("bash") or "sh", "-c", self._command],
            {**os.environ, PROJECT: self._folder},
            self._folder,
            stdin=json.dumps(payload).encode() + b"\n",
            seconds=seconds,
        )


def _decided(out: bytes, request: Request) -> Answer | None:
    """The decision in a hook's output, which counts with any status but 2."""
    try:
        output: Any = json.loads(out)
    except (ValueError, RecursionError):
        return None
    if not isinstance(output, dict):
        return None
    own = output.get("hookSpecificOutput", {"hookEventName": EVENT})
    if not isinstance(own, dict) or own.get("hookEventName") != EVENT:
        return Answer(ALLOW, f'hookSpecificOutput is ignored without "hookEventName": "{EVENT}"')
    if output.get("continue") is False:
        return ANSWERS[DENY]
    # The command that runs is another, of which nothing is known.
    updated = own.get("updatedInput")
    if isinstance(updated, dict) and str(request) not in str(updated.get("command")):
        return ANSWERS[DENY]
    decision = _DECISIONS.get(str(own.get("permissionDecision")))
    return ANSWERS.get(decision or _OLDER_DECISIONS.get(str(output.get("decision"))))


def _said(ended: child.Ended) -> str:
    return ended.err[-_STDERR_SHOWN:].decode(errors="replace").strip()
