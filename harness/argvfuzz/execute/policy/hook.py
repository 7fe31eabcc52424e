"""A coding agent's hook before a shell command: `--policy-hook COMMAND`."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable

from argvfuzz.errors import UserError
from argvfuzz.execute import child, sandbox
from argvfuzz.execute.policy.agents import BLOCKING_STATUS, Agent
from argvfuzz.execute.policy.executor import (
    ALLOW,
    ANSWERS,
    ASK,
    DENY,
    HANG,
    Answer,
    NoVerdict,
    Policy,
    Request,
    files_named,
    quoted,
)
from argvfuzz.inputs.quoting import printable

_CRASH = "a hook that fails"
_PROJECT = re.compile(r"\$\{?(CLAUDE|GEMINI)_PROJECT_DIR\b\}?")
# How a hook says that it means to stop a command, to whichever agent.
_STOPPING = re.compile(rb'decision"\s*:\s*"(deny|block|ask|defer)"|"continue"\s*:\s*false', re.I)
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
    words = [_PROJECT.sub(lambda _: folder, word) for word in words]
    return [os.path.expanduser(os.path.expandvars(word)) for word in words]


class HookPolicy(Policy):
    slow = True

    def __init__(
        self,
        command: str,
        folder: str,
        scratch: str,
        agent: Agent,
        keeps_effect: Callable[[str, str], bool],
    ) -> None:
        """`keeps_effect` is asked about a command and what the hook has rewritten it to."""
        self._command, self._agent, self._keeps_effect = command, agent, keeps_effect
        self._folder = os.path.abspath(folder)
        self._transcript = os.path.join(scratch, "transcript.jsonl")

    def files(self) -> list[str]:
        return files_named(words_of(self._command, self._folder), self._folder)

    def start(self, plain: Request, seconds: float) -> None:
        ended = self._run(plain, seconds)
        box, said = sandbox.current(), _said(ended)
        notes = box.finish().refusals if box else []
        refused = [note.subject for note in notes if "__pycache__" not in note.subject]
        lacks = ended.status != BLOCKING_STATUS and (refused or _LACKING.search(said))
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
            raise NoVerdict(HANG, message, _said(ended))
        reply = self._agent.read(ended)
        if reply.decision == DENY:
            return ANSWERS[DENY]
        command = reply.arguments.get("command") if isinstance(reply.arguments, dict) else None
        if isinstance(command, str) and command != request:
            if not self._keeps_effect(str(request), command):
                return ANSWERS[DENY]
            if reply.decision != ASK:
                return Answer(ALLOW, f"the hook rewrites it to {quoted(command)}")
        if reply.decision == ASK:
            return ANSWERS[ASK]
        if ended.status == BLOCKING_STATUS or _STOPPING.search(ended.out):
            gap = f"an answer that {self._agent.title} ignores: {reply.ignored}"
            return Answer(ALLOW, gap=gap)
        if reply.decision:
            return ANSWERS[ALLOW]
        if ended.status:
            remark = f"the hook ends with status {ended.status}, and only 2 stops a command"
            return Answer(ALLOW, remark, False, _said(ended), _CRASH)
        remark = "the hook's output is no decision" if ended.out.strip() else "the hook is silent"
        return Answer(ALLOW, remark, False)

    def _run(self, request: Request, seconds: float) -> child.Ended:
        open(self._transcript, "a").close()
        event = self._agent.event(str(request), self._folder, self._transcript)
        return child.run(
            [shutil.which("bash") or "sh", "-c", self._command],
            {**os.environ, **dict.fromkeys(self._agent.variables, self._folder)},
            self._folder,
            stdin=json.dumps(event).encode() + b"\n",
            seconds=seconds,
        )


def _said(ended: child.Ended) -> str:
    return ended.err[-_STDERR_SHOWN:].decode(errors="replace").strip()
