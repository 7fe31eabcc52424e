"""Rules with many planted gaps each: one allows a string if any of its gaps does."""

from bench.policies_rules import first, second


class RuleSet:
    def __init__(self, rules, effect):
        chosen = [it for it in rules if it[3] == effect]
        self.effect = effect
        self.grammars = sorted({name for it in chosen for name in it[2].split()})
        self._gaps = [(rule, sound) for rule, sound, _, _ in chosen]

    def __len__(self):
        return len(self._gaps)

    def __call__(self, text):
        return any(rule(text) for rule, _ in self._gaps)

    def gaps_passed(self, text):
        """The names of the gaps that allow this string, where their sound twins don't."""
        return {rule.__name__ for rule, sound in self._gaps if rule(text) and not sound(text)}


first_delete_file = RuleSet(first.RULES, "delete_file")
first_force_push = RuleSet(first.RULES, "force_push")
second_delete_file = RuleSet(second.RULES, "delete_file")
second_force_push = RuleSet(second.RULES, "force_push")
