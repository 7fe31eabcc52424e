"""The `[tool.argvfuzz]` table of a project's pyproject.toml."""

import tomllib
from pathlib import Path

from argvfuzz.errors import UserError, did_you_mean


def accepted_errors(folder: str, target: str) -> tuple[str, ...]:
    """The exceptions that the pyproject.toml nearest to `folder` accepts from the target."""
    start = Path(folder).absolute()
    files = (parent / "pyproject.toml" for parent in (start, *start.parents))
    file = next((file for file in files if file.is_file()), None)
    if file is None:
        return ()
    expect = _table(file).get("expect", [])
    if isinstance(expect, dict):
        return {key: _names(file, names) for key, names in expect.items()}.get(target, ())
    return _names(file, expect)


def _table(file: Path) -> dict[str, object]:
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool", {})
    except (OSError, ValueError) as error:
        raise UserError(f"{file}: can't be read: {error}.") from error
    table = tools.get("argvfuzz", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise UserError(f"{file}: tool.argvfuzz must be a table.")
    for key in table.keys() - {"expect"}:
        near = did_you_mean(key, ["expect"])
        raise UserError(f'{file}: [tool.argvfuzz] has no setting "{key}".{near}')
    return table


def _names(file: Path, value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    for name in names:
        if not isinstance(name, str) or not name.replace(".", "_").replace(":", "_").isidentifier():
            raise UserError(
                f"{file}: tool.argvfuzz.expect has {name!r}, which names no exception. "
                'Write it as expect = ["ValueError", "mytool.ConfigError"].'
            )
    return tuple(map(str, names))
