"""A frame: magic, the body's length, a body of `name=value` lines, and a CRC-32 of all that."""

import zlib

from argvfuzz import Plan


class Fault(Exception):
    pass


def _frame(body: bytes) -> bytes:
    head = b"FRM1" + len(body).to_bytes(4, "big") + body
    return head + zlib.crc32(head).to_bytes(4, "big")


SAMPLE = _frame(b"name=sensor\ncount=12\nscale=1.5\npath=logs/today\ntags=(a)(b)\n")
FAULTS = 8


def plan(seed: int) -> Plan:
    frames = Plan(seed)
    frames.scope("body", bytes=slice(8, -4))
    frames.fix_length(at=slice(4, 8), of=slice(8, -4))
    frames.fix_crc32(at=slice(-4, None), of=slice(0, -4))
    return frames


def consume(data: bytes) -> None:
    body = data[8:-4]
    if data[:4] != b"FRM1":
        raise ValueError("magic")
    if int.from_bytes(data[4:8], "big") != len(body):
        raise ValueError("length")
    if int.from_bytes(data[-4:], "big") != zlib.crc32(data[:-4]):
        raise ValueError("checksum")
    pairs = [line.partition("=")[::2] for line in body.decode().splitlines()]
    for name, value in pairs:
        _field(name, value)
    names = [name for name, _ in pairs]
    if names.count("count") > 8:
        raise Fault("the table of counts overflows")
    if names[:2] == ["scale", "count"]:
        raise Fault("a scale is used before its count")


def _field(name: str, value: str) -> None:
    if name == "count" and int(value) == 2**31:
        raise Fault("a count wraps around")
    if name == "scale" and float(value) != float(value):
        raise Fault("a scale is not a number")
    if name == "name" and len(value.upper()) != len(value):
        raise Fault("a name grows in upper case")
    if name == "name" and len(value) == 64:
        raise Fault("a name leaves no room for its terminator")
    if name == "path" and ".." in value.split("/"):
        raise Fault("a path leaves its folder")
    if name == "tags" and "(" * 16 in value and value.count("(") == value.count(")"):
        raise Fault("tags overflow the stack")
