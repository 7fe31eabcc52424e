"""The inputs that a run's workers have had lately, in memory that they share."""

_SLOTS = 1 << 16
_SLOT_BYTES = 4
RECENT_BYTES = _SLOTS * _SLOT_BYTES


class OtherWorkers:
    """An input is known by its hash, which is the same in all workers. A later one may evict it."""

    def __init__(self, count: int = 0, memory: memoryview | None = None) -> None:
        self.count = count
        self._slots = memory.cast("I") if memory and count else None

    def note(self, key: int) -> None:
        if self._slots:
            self._slots[key % _SLOTS] = _fingerprint(key)

    def forget(self, key: int) -> None:
        if self._slots:
            self._slots[key % _SLOTS] = 0

    def have_run(self, key: int) -> bool:
        return self._slots is not None and self._slots[key % _SLOTS] == _fingerprint(key)


def _fingerprint(key: int) -> int:
    return key // _SLOTS % ((1 << 8 * _SLOT_BYTES) - 1) + 1
