"""Makes a failing byte string shorter, by small passes that each propose candidates."""

from collections.abc import Callable, Iterator

Predicate = Callable[[bytes], bool]

# Above this length, the passes that try every position cost more than they gain.
_SHORT = 256
_LONGEST_RUN = 32
_CLOSERS = {ord(opener): closer.encode() for opener, closer in ("()", "[]", "{}", '""', "<>")}


def shrink(data: bytes, fails: Predicate) -> bytes:
    """A subsequence of the data that still fails, and that no pass can shorten."""
    while True:
        before = len(data)
        data = _drop_chunks(data, fails)
        if len(data) <= _SHORT:
            data = _drop_runs(data, fails)
            data = next(filter(fails, _unwrapped(data)), data)
        if len(data) == before:
            return data


def _drop_chunks(data: bytes, fails: Predicate) -> bytes:
    """Drop the whole, then halves, quarters and so on down to single bytes."""
    size = len(data)
    while size:
        data = _drop(data, size, size, fails)
        size = min(size // 2, len(data))
    return data


def _drop_runs(data: bytes, fails: Predicate) -> bytes:
    """Drop runs of any length from any position, as a key with its value and comma needs."""
    for size in range(min(len(data), _LONGEST_RUN), 1, -1):
        data = _drop(data, size, 1, fails)
    return data


def _drop(data: bytes, size: int, step: int, fails: Predicate) -> bytes:
    start = 0
    while start + size <= len(data):
        candidate = data[:start] + data[start + size :]
        if fails(candidate):
            data = candidate
        else:
            start += step
    return data


def _unwrapped(data: bytes) -> Iterator[bytes]:
    """The data without a pair of brackets or quotes, and any empty key: none can go alone."""
    for start, byte in enumerate(data):
        closer = _CLOSERS.get(byte)
        end = len(data)
        while closer and (end := data.rfind(closer, start + 1, end)) >= 0:
            for inside in range(start + 1, min(start + len(b'{"":'), end) + 1):
                yield data[:start] + data[inside:end] + data[end + 1 :]
