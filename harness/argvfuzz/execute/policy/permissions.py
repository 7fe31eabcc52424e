"""Reads the permission rules of a Claude Code settings file."""

import fnmatch
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.policy.executor import ALLOW, ASK, DENY
from argvfuzz.execute.policy.patterns import Pattern
from argvfuzz.inputs.quoting import printable

_LISTS = (ALLOW, ASK, DENY)
_MOST_BYTES = 1 << 20
_RULE = re.compile(r"([\w*.:-]+)(?:\((.*)\))?", re.DOTALL)
_FORMS = 'Write "Bash", "Bash(git status)" or "Bash(git log *)".'
_PARAMETER = re.compile(r"\s*(command|description|timeout|run_in_background|dangerously\w+)\s*:")
_FILE_TOOLS = ("Read", "Edit", "Write")
_BYPASS = "bypassPermissions"
BYPASS = Pattern(f'"defaultMode": "{_BYPASS}"', "*")


@dataclass
class Permissions:
    """What the file says of Bash."""

    patterns: dict[str, list[Pattern]] = field(default_factory=lambda: {it: [] for it in _LISTS})
    guarded: list[str] = field(default_factory=list)  # Files that a deny or ask rule names.
    unmatched: str = ASK  # What a command gets that no rule matches.
    remarks: list[str] = field(default_factory=list)  # On what has no bearing on the verdicts.


def load_permissions(path: str) -> Permissions:
    try:
        return _permissions(_document(path))
    except UserError as error:
        raise UserError(printable(f"{path}: {error}")) from None


def _document(path: str) -> object:
    try:
        if not Path(path).is_file() and Path(path).exists():
            raise UserError("this is not a file. Name one such as .claude/settings.json.")
        if Path(path).stat().st_size > _MOST_BYTES:
            raise UserError(f"the file is larger than the limit of {_MOST_BYTES >> 20} MiB.")
        return json.loads(Path(path).read_bytes())
    except OSError as error:
        raise UserError(f"{error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise UserError(
            f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg})."
            " Settings can have no comments, and no comma before a closing bracket."
        ) from None
    except UnicodeDecodeError:
        raise UserError("the text is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"this JSON can't be read: {error}.") from None


def _permissions(document: object) -> Permissions:
    if not isinstance(document, dict) or not isinstance(table := document.get("permissions"), dict):
        raise UserError('there is no object "permissions", as in {"permissions": {"allow": []}}.')
    for key in table:
        if key not in _LISTS and (hint := did_you_mean(key.lower(), _LISTS)):
            raise UserError(f'permissions has no key "{key}".{hint}')
    found = Permissions()
    for decision in _LISTS:
        if not isinstance(rules := table.get(decision, []), list):
            raise UserError(f"permissions.{decision} must be a list of strings.")
        for at, rule in enumerate(rules):
            _add(found, decision, rule, f"permissions.{decision}[{at}]")
    mode = table.get("defaultMode")
    if mode == _BYPASS and table.get("disableBypassPermissionsMode") != "disable":
        found.patterns[ALLOW].append(BYPASS)
    elif mode == "dontAsk":
        found.unmatched = DENY
    if isinstance(hooks := document.get("hooks"), dict) and hooks.get("PreToolUse"):
        found.remarks.append("Its hooks were not run, and may stop more. Try --policy-hook.")
    return found


def _add(found: Permissions, decision: str, rule: object, place: str) -> None:
    shown = f"{place}, {json.dumps(rule)},"
    parsed = _RULE.fullmatch(rule) if isinstance(rule, str) else None
    if parsed is None:
        raise UserError(f"{shown} is not a rule. {_FORMS}")
    tool, body = parsed.groups()
    if tool in _FILE_TOOLS and decision != ALLOW:
        found.guarded.append(re.sub(r"^(\./|/|\*\*/)+", "", body or "*"))
    # Only deny and ask rules can have a wildcard in the tool's name.
    if tool != "Bash" and (decision == ALLOW or not fnmatch.fnmatchcase("Bash", tool)):
        if tool.lower() in ("bash", "shell") or (tool.islower() and body and "__" not in tool):
            raise UserError(f"{shown} names no tool, so it matches nothing. {_FORMS}")
        if fnmatch.fnmatchcase("Bash", tool):
            found.remarks.append(f"{shown} allows nothing: an allow rule must name its tool.")
    elif body is not None and not body.strip():
        raise UserError(f"{shown} has nothing in its brackets. {_FORMS}")
    elif body and _PARAMETER.match(body) and not re.fullmatch(r"\w+:\*", body):
        found.remarks.append(f"{shown} is passed over: it is not matched against the command.")
    else:
        if body and re.search(r"[^\S\x00-\x7f]", body):
            found.remarks.append(f"{shown} has a space that is not the plain one of commands.")
        if body and ":*" in body[:-1]:
            found.remarks.append(
                f'{shown} needs a colon in the command: ":*" counts only at the end.'
            )
        found.patterns[decision].append(Pattern(parsed[0], body or "*"))
