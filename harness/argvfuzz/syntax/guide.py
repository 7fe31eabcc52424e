"""What the user says about a program: where to start, and what to leave alone."""

from collections.abc import Iterable, Sequence

from argvfuzz.checkout.shell import ExampleCommand, read_examples
from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.execute.samples import Samples, sample_named
from argvfuzz.execute.variables import Secrets
from argvfuzz.inputs.input import Input

Path = tuple[str, ...]


class Guide:
    def __init__(
        self,
        samples: Samples | None = None,
        examples: Iterable[str] = (),
        only: Iterable[str] = (),
        skip: Sequence[str] = (),
        secrets: Secrets | None = None,
    ) -> None:
        self.samples = samples or Samples()
        lines = list(read_examples(examples))
        self.examples = [command.all_words for commands in lines for command in commands]
        self.inputs = [self._input(commands) for commands in lines]  # The examples, each whole.
        self.only = [tuple(command.split()) for command in only]
        self.skipped = [tuple(it.split()) for it in skip if not it.startswith("-")]
        self._given_flags = [it for it in skip if it.startswith("-")]
        self._flags = set(self._given_flags)  # With their other spellings, as those are learnt.
        self._other_flags: set[str] = set()
        self._met_flags: set[str] = set()
        self._met_commands: set[Path] = set()
        self._left_out: set[Path] = set(self.skipped)
        self.secrets = secrets or Secrets()

    @property
    def selects(self) -> bool:
        return bool(self.only or self.skipped or self._flags)

    def takes_option(self, flags: Sequence[str]) -> bool:
        self._met_flags.update(flags)
        taken = self._flags.isdisjoint(flags)
        (self._other_flags if taken else self._flags).update(flags)
        return taken

    def takes_command(self, path: Path) -> bool:
        self._met_commands.add(path)
        chosen = not self.only or any(path[: len(it)] == it[: len(path)] for it in self.only)
        if not chosen:
            self._left_out.add(path)
        return chosen and not any(path[-len(it) :] == it for it in self.skipped)

    def allows(self, argv: Sequence[str], learning: bool = False) -> bool:
        """In doubt, no. A line for `learning` may stop short of the commands that are chosen."""
        if not self.selects:
            return True
        if any(_is_among(path, argv) for path in self._left_out if not self._is_value(path, argv)):
            return False
        if any(map(self._is_skipped_flag, argv)):
            return False
        return learning or not self.only or any(_leads(path, argv) for path in self.only)

    def is_secret(self, word: str) -> bool:
        return bool(self.secrets) and self.secrets.are_in(word.encode(errors="replace"))

    def check(self, program: str, listed: set[Path], flags_are_known: bool) -> None:
        """`listed` has the commands whose subcommands are all known."""
        for flag, paths in (("--only", self.only), ("--skip", self.skipped)):
            for path in paths:
                met = any(it[-len(path) :] == path for it in self._met_commands)
                wrong = next(
                    (n for n in range(len(path)) if path[: n + 1] not in self._met_commands), None
                )
                if wrong is not None and path[:wrong] in listed and not (met and flag == "--skip"):
                    name, known = " ".join(path), [" ".join(it) for it in self._met_commands]
                    raise UserError(
                        f'{flag}: {program} has no command "{name}".{did_you_mean(name, known)}'
                    )
        for flag in self._given_flags if flags_are_known else ():
            if flag not in self._met_flags:
                near = did_you_mean(flag, self._met_flags)
                raise UserError(f'--skip: {program} has no flag "{flag}".{near}')
        for path in self.only:
            if not self.allows(path):
                raise UserError(f'--only and --skip leave nothing of "{" ".join(path)}" to fuzz.')

    def _input(self, commands: list[ExampleCommand]) -> Input:
        *before, last = commands
        files, _ = self.samples.with_built_in()
        stdin = None if last.stdin is None else sample_named(last.stdin, files)
        env = {name: value for command in commands for name, value in command.env.items()}
        return Input(last.words, {}, stdin, env, [command.words for command in before])

    def _is_value(self, path: Path, argv: Sequence[str]) -> bool:
        """After a chosen command, the name of one that is not chosen is just a word."""
        return path not in self.skipped and any(tuple(argv[: len(it)]) == it for it in self.only)

    def _is_skipped_flag(self, word: str) -> bool:
        name = word.partition("=")[0]
        if name in self._flags:
            return True
        if not name.startswith("-") or name in self._other_flags or not name.strip("-"):
            return False
        abbreviates = any(flag.startswith(name) for flag in self._flags)
        return abbreviates or (name[1:2] != "-" and any(f"-{it}" in self._flags for it in name[1:]))


def _is_among(path: Path, argv: Sequence[str]) -> bool:
    words = iter(argv)
    return all(word in words for word in path)


def _leads(path: Path, argv: Sequence[str]) -> bool:
    """Whether the command comes before any word that is neither a flag nor a flag's value."""
    rest, after_flag = list(path), False
    for word in argv:
        if rest and word == rest[0]:
            del rest[0]
        elif rest and not after_flag and not word.startswith("-"):
            return False
        after_flag = word.startswith("-") and "=" not in word
    return not rest
