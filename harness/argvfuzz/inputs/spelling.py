"""How a flag and its values are written as words."""


def is_short(flag: str) -> bool:
    return len(flag) == 2 and flag[0] == "-" and flag[1] != "-"


def spell(flag: str, values: list[str], attached: bool, equals: bool = False) -> list[str]:
    """The words of one occurrence of an option.

    An `attached` first value shares the flag's word: `-n5` and `--count=5`, or with `equals`
    also `-n=5`.
    """
    if not attached or not values:
        return [flag, *values]
    words = values.copy()
    words[0] = flag + ("" if is_short(flag) and not equals else "=") + values[0]
    return words
