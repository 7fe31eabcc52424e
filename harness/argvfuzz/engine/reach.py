"""Which of a program's commands and options were in a line that its parser accepted."""

from collections.abc import Callable, Iterator, Sequence

from argvfuzz.mutation.argv.vocabulary import Vocabulary

ITSELF = ""  # The label of a command, among those of its options.

Words = tuple[str, ...]


class Reach:
    def __init__(self, note: Callable[[str, dict[str, bool]], object]) -> None:
        """`note` gets a command, and the labels that are new or newly reached."""
        self._note = note
        self._vocabulary: Vocabulary | None = None
        self._paths: dict[Words, Words] = {}  # By the words before it and any spelling of it.
        self._labels: dict[tuple[Words, str], str] = {}  # By command and flag.
        self._reached: set[tuple[Words, str]] = set()
        self._succeeded: set[Words] = set()

    def learn(self, vocabulary: Vocabulary) -> None:
        if vocabulary is self._vocabulary:
            return
        self._vocabulary = vocabulary
        for command in vocabulary.commands:
            path: Words = ()
            for level in command.levels:
                own = (*path, *level.spellings[0])
                self._paths |= {(*path, *spelling): own for spelling in level.spellings}
                path = own
                labels = {flag: ", ".join(it.flags) for it in level.options for flag in it.flags}
                labels[ITSELF] = ITSELF
                if new := {
                    flag: it for flag, it in labels.items() if (path, flag) not in self._labels
                }:
                    self._labels |= {(path, flag): label for flag, label in new.items()}
                    self._note(" ".join(path), dict.fromkeys(new.values(), False))

    def count(self, argv: Sequence[str]) -> None:
        path: Words = ()
        self._mark(path, ITSELF)
        for word in argv:
            if (*path, word) in self._paths:
                path = self._paths[*path, word]
                self._mark(path, ITSELF)
            elif word.startswith("-"):
                flag = word.partition("=")[0]
                self._mark(path, flag if (path, flag) in self._labels else word[:2])

    def first_success(self, argv: Sequence[str]) -> Iterator[str]:
        """The commands of a line that has ended well, if none of theirs had before."""
        path: Words = ()
        for word in argv:
            path = self._paths.get((*path, word), path)
            if path not in self._succeeded:
                self._succeeded.add(path)
                yield " ".join(path)

    def _mark(self, path: Words, flag: str) -> None:
        label = self._labels.get((path, flag))
        if label is not None and (path, label) not in self._reached:
            self._reached.add((path, label))
            self._note(" ".join(path), {label: True})
