"""The statements around a line of a source file."""

import ast
import functools
import linecache
import warnings

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@functools.lru_cache(4096)
def path_to(filename: str, line: int) -> tuple[ast.AST, ...]:
    """The innermost function or the module, then the statements and handlers down to the line."""
    path: list[ast.AST] = []
    node: ast.AST | None = _tree(filename)
    while node is not None:
        path = [node] if isinstance(node, FUNCTIONS) else [*path, node]
        node = next((it for it in _inner(node) if it.lineno <= line <= (it.end_lineno or 0)), None)
    return tuple(path)


def _inner(node: ast.AST) -> list[ast.stmt | ast.ExceptHandler]:
    children = [*ast.iter_child_nodes(node)]
    children += [it for case in getattr(node, "cases", ()) for it in case.body]
    return [it for it in children if isinstance(it, ast.stmt | ast.ExceptHandler)]


@functools.lru_cache(64)
def _tree(filename: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("".join(linecache.getlines(filename)))
    except (SyntaxError, ValueError):
        return None
