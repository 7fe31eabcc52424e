"""Headers read by libclang."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from clang import cindex
from clang.cindex import CursorKind, TypeKind

from argvfuzz.drivers.c import macros
from argvfuzz.drivers.c.api import Api, Category, Function, Parameter, Type
from argvfuzz.drivers.c.toolchain import Toolchain
from argvfuzz.errors import UserError

# Many headers use FILE or size_t and leave it to their users to declare them.
STANDARD = ("<stdint.h>", "<stdio.h>", "<stdlib.h>", "<string.h>")
_ALSO_ASSUMED = ("<stdarg.h>", "<stdbool.h>", "<stddef.h>", "<sys/types.h>", "<time.h>")
_KINDS = {
    Category.VOID: "VOID",
    Category.BOOL: "BOOL",
    Category.BYTE: "CHAR_S CHAR_U SCHAR UCHAR",
    Category.FLOAT: "FLOAT DOUBLE LONGDOUBLE",
    Category.ENUM: "ENUM",
    Category.RECORD: "RECORD",
    Category.POINTER: "POINTER CONSTANTARRAY INCOMPLETEARRAY VARIABLEARRAY",
    Category.FUNCTION: "FUNCTIONPROTO FUNCTIONNOPROTO",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_COMMENT_BELOW = re.compile(r"[^;{]*;[ \t]*\n[ \t]*(/\*(?:(?!\*/).)*\*/)[ \t]*\n[ \t]*\n", re.S)


def read(toolchain: Toolchain, scratch: Path) -> Api:
    unit, includes = _parse(toolchain)
    api = Api(includes)
    api.own_files.update(_own_files(unit, toolchain, len(includes) - len(toolchain.headers)))
    reader, defined = _HeaderReader(api), []
    for cursor in unit.cursor.get_children():
        api.names.add(cursor.spelling)
        if cursor.kind != CursorKind.MACRO_DEFINITION:
            reader.add(cursor)
        elif _file(cursor) in api.own_files:
            defined.append(macros.Macro.of(_text(cursor), _file(cursor), cursor.location.line))
    macros.add(api, defined, toolchain, scratch)
    return api


def _parse(toolchain: Toolchain) -> tuple[Any, tuple[str, ...]]:
    includes = (*STANDARD, *toolchain.headers)
    while True:
        # The wheel has none of the compiler's own headers, so it borrows clang's.
        flags = ["-nostdinc", *(f"-isystem{folder}" for folder in toolchain.system)]
        flags += ["-fparse-all-comments", "-fretain-comments-from-system-headers", "-w"]
        text = "".join(f"#include {name}\n" for name in includes)
        try:
            unit = cindex.Index.create().parse(
                "driver.c",
                [*flags, "-ferror-limit=0", *toolchain.preprocessor],
                [("driver.c", text)],
                cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
            )
        except cindex.TranslationUnitLoadError:
            raise UserError("libclang can't read the headers. Check CFLAGS.") from None
        errors = [
            each
            for each in unit.diagnostics
            # Intrinsics of another version of clang don't parse, and are of no interest.
            if each.severity >= each.Error and not re.search(r"intrin\.h$", _file(each))
        ]
        if not errors:
            return unit, includes
        missing = re.match(r"'(.+)' file not found", errors[0].spelling)
        if missing and toolchain.add_folder_of(missing[1]):
            continue
        if _ALSO_ASSUMED[0] in includes:
            raise UserError(
                f"{_file(errors[0])}:{errors[0].location.line}: {errors[0].spelling}. The header "
                "must compile as C: give folders with --include, headers that it needs with an "
                "earlier --header, and macros in CFLAGS."
            )
        includes = (*STANDARD, *_ALSO_ASSUMED, *toolchain.headers)


def _own_files(unit: Any, toolchain: Toolchain, standard_lines: int) -> set[str]:
    """The named headers, and those that they include, but for the C library's."""
    own = {str(toolchain.path(header)) for header in toolchain.headers}
    line = 0
    for inclusion in unit.get_includes():
        line = inclusion.location.line if inclusion.depth == 1 else line
        name = inclusion.include.name
        foreign = "part of the GNU C Library" in _source(name)[:600].decode("latin-1")
        foreign = foreign or bool(
            re.search(r"/lib/clang/|^/usr/.*/(bits|sys|asm[a-z-]*|linux)/", name)
        )
        if line > standard_lines and (inclusion.depth == 1 or not foreign):
            own.add(name)
    return own


class _HeaderReader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._types: dict[str, Type] = {}

    def add(self, cursor: Any) -> None:
        api = self._api
        if cursor.kind == CursorKind.FUNCTION_DECL:
            if _file(cursor) in api.own_files:
                api.functions.setdefault(cursor.spelling, self._function(cursor))
        elif cursor.kind == CursorKind.TYPEDEF_DECL:
            if _file(cursor) in api.own_files:
                api.definitions[cursor.spelling] = f"{_text(cursor)};"
        elif cursor.kind.is_declaration() and cursor.is_definition():
            self._add_definition(cursor)

    def _add_definition(self, cursor: Any) -> None:
        api, key = self._api, _key(cursor.type)
        if cursor.kind == CursorKind.ENUM_DECL:
            members = [c for c in cursor.get_children() if c.kind == CursorKind.ENUM_CONSTANT_DECL]
            api.enums[key] = {member.spelling: member.enum_value for member in members}
            api.names.update(api.enums[key])
        elif cursor.kind in (CursorKind.STRUCT_DECL, CursorKind.UNION_DECL):
            fields = cursor.type.get_fields() if cursor.kind == CursorKind.STRUCT_DECL else ()
            api.records[key] = tuple(self._parameter(each) for each in fields)
        else:
            return
        if _file(cursor) in api.own_files:
            api.definitions[key] = f"{_text(cursor)};"

    def _function(self, cursor: Any) -> Function:
        return Function(
            cursor.spelling,
            self._type(cursor.result_type),
            tuple(self._parameter(each) for each in cursor.get_arguments()),
            variadic=self._type(cursor.type).variadic,
            symbol=cursor.mangled_name,
            static=cursor.storage_class == cindex.StorageClass.STATIC or cursor.is_definition(),
            deprecated=cursor.availability == cindex.AvailabilityKind.DEPRECATED,
            comment=_comment(cursor),
            file=_file(cursor),
        )

    def _parameter(self, cursor: Any) -> Parameter:
        type_ = self._type(cursor.type)
        if type_.kind is Category.FUNCTION:
            type_ = Type(Category.POINTER, type_.spelling, f"{type_.key}*", size=8, target=type_)
        return Parameter(cursor.spelling, type_)

    def _type(self, written: Any) -> Type:
        if written.spelling not in self._types:
            self._types[written.spelling] = self._convert(written)
        return self._types[written.spelling]

    def _convert(self, written: Any) -> Type:
        canonical, plain, aliases = written.get_canonical(), written, []
        while plain.kind in (TypeKind.ELABORATED, TypeKind.TYPEDEF):
            if plain.kind == TypeKind.ELABORATED:
                plain = plain.get_named_type()
            else:
                aliases.append(plain.get_declaration().spelling)
                plain = plain.get_declaration().underlying_typedef_type
        plain = plain if plain.kind == canonical.kind else canonical
        kind = _KIND_OF.get(canonical.kind.name, Category.INTEGER)
        const, size = canonical.is_const_qualified(), max(0, canonical.get_size())
        key = _key(written)
        # libclang calls an anonymous struct by its typedef's name, which can't follow `struct`.
        spelling = re.sub(rf"\b(struct|union|enum) (?={re.escape(key)}$)", "", written.spelling)
        type_ = Type(kind, spelling, key, tuple(aliases), const, size)
        if kind is Category.FUNCTION:
            listed = plain.argument_types() if plain.kind == TypeKind.FUNCTIONPROTO else ()
            parameters = tuple(Parameter("", self._type(each)) for each in listed)
            variadic = bool(parameters) and plain.is_function_variadic()
            result = self._type(plain.get_result())
            return replace(type_, target=result, parameters=parameters, variadic=variadic)
        if canonical.kind == TypeKind.POINTER:
            return replace(type_, target=self._type(plain.get_pointee()))
        if kind is Category.POINTER:
            element = self._type(plain.get_array_element_type())
            element = replace(element, const=element.const or const)
            return replace(type_, target=element, count=max(0, canonical.get_array_size()))
        return type_


def _key(type_: Any) -> str:
    spelling = type_.get_canonical().spelling
    return re.sub(r"\b(const|volatile|restrict)\b ?", "", spelling).strip()


def _comment(cursor: Any) -> str:
    """Some headers put a comment under each declaration, where clang gives it to the next."""
    end = cursor.extent.end.offset
    below = _COMMENT_BELOW.match(_source(_file(cursor))[end : end + 8000].decode(errors="replace"))
    if below:
        return below[1]
    try:
        return cursor.raw_comment or ""
    except UnicodeDecodeError:
        return ""


def _file(located: Any) -> str:
    file = located.location.file
    return str(file.name) if file else ""


def _text(cursor: Any) -> str:
    extent = cursor.extent
    text = _source(_file(cursor))[extent.start.offset : extent.end.offset]
    return text.decode(errors="replace").replace("\r\n", "\n")


@cache
def _source(file: str) -> bytes:
    return Path(file).read_bytes() if file else b""
