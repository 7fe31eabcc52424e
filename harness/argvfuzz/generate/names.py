"""The options and commands that a parser's code names, and so may treat unlike the others."""

from typing import Final

from argvfuzz.generate.routes import Place
from argvfuzz.generate.vocabulary import Option

_BOTH_NAMED: Final = 8


class Names:
    def __init__(self, constants: tuple[str, ...]) -> None:
        self.texts = set(constants)

    def has(self, option: Option) -> bool:
        """By a flag, or by the field name that a long flag suggests."""
        return any(
            flag in self.texts or (len(flag) > 2 and flag[2:].replace("-", "_") in self.texts)
            for flag in option.flags
        )

    def suspects(self, places: list[Place]) -> list[Place]:
        """Each place whose option or command is named; several times, if both are."""
        found: list[Place] = []
        for place in places if self.texts else []:
            by_option = place.option is not None and self.has(place.option)
            by_command = place.stretch is place.route.own and any(
                words[-1] in self.texts or "_".join(words) in self.texts
                for words in place.stretch.level.spellings
                if words
            )
            if by_option or by_command:
                found += [place] * (_BOTH_NAMED if by_option and by_command else 1)
        return found
