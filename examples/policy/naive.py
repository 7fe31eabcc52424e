"""No forced pushes: the rule that most of us would write first."""

FORCING = {"-f", "--force", "--force-with-lease"}


def allow(argv: list[str]) -> bool:
    if argv[:2] != ["git", "push"]:
        return True
    return not any(word in FORCING for word in argv)
