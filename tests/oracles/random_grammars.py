"""Small random grammars that mix every feature of format 3, on a few colliding names."""

import json

import toolgrammar

FLAGS = ["-a", "-b", "-c", "-d", "-1", "-=", "--al", "--all", "--also", "--be", "--no-be", "--c"]
SINGLE_DASH_FLAGS = ["-name", "-na", "(", "!"]
PATTERNS = ["x", "a*", "*b", "a*a", "*", "K*s", "\\**", "*=*", "-*", "", "*a*b*"]
EFFECTS = ["one", "two", "three"]
MODES = [
    *("none", "none", "count", "boolean", "boolean-attached", "required", "required"),
    *("optional", "optional-next", "many", "until"),
]
SWITCHES = ("none", "count", "boolean", "boolean-attached")
SPELLINGS = ["go", "go far", "go far off", "be", "be still", "x"]


def write_random_grammar(rng, folder):
    """The path of a new grammar, which is valid because the loader accepts it."""
    path = folder / "tool.grammar.yaml"
    while True:
        path.write_text(json.dumps(Draft(rng).document()))
        try:
            toolgrammar.load(path)
        except toolgrammar.GrammarError:
            continue
        return path


class Draft:
    def __init__(self, rng):
        self.rng = rng
        self.single_dash = rng.random() < 0.15
        self.flags = FLAGS + SINGLE_DASH_FLAGS * self.single_dash

    def maybe(self, chance, **keys):
        return keys if self.rng.random() < chance else {}

    def some(self, items, most=2):
        return self.rng.sample(list(items), min(len(items), self.rng.randint(1, most)))

    def document(self):
        rng = self.rng
        sole = rng.random() < 0.3
        shared = self.table("g", self.some(self.flags, 5), True) if rng.random() < 0.7 else {}
        spellings = rng.sample(SPELLINGS, len(SPELLINGS))
        heads = [""] if sole else [spellings.pop() for _ in range(rng.randint(1, 3))]
        heads += [""] * (not sole and rng.random() < 0.3)
        actions = {
            f"act{index}": self.action(head, spellings, shared, sole)
            for index, head in enumerate(heads)
        }
        for option in shared.get("options", {}).values():
            for entry in option.get("when", []):
                entry |= self.maybe(0.3, except_in=self.some(actions))
        syntax = self.syntax() | {"single_dash": self.single_dash}
        syntax |= self.maybe(0.4 * (sole and not self.single_dash), dashless=True)
        return {
            "format": 3,
            "version": 1,
            "name": "tool",
            "program": "tool",
            "syntax": syntax,
            "effects": dict.fromkeys(EFFECTS, "An effect"),
            "global": shared,
            "shell": actions,
        }

    def syntax(self):
        return {
            **self.maybe(0.4, abbreviations=self.rng.random() < 0.8),
            **self.maybe(0.4, negation=self.rng.choice(["none", "switches", "all"])),
            **self.maybe(0.3, last_wins=self.rng.random() < 0.8),
            **self.maybe(0.5, short_equals=self.rng.choice(["refuse", "keep", "strip"])),
            **self.maybe(0.15, attached=self.rng.choice(["all", "short", "long", "none"])),
            **self.maybe(0.15, clusters=self.rng.random() < 0.3),
            **self.maybe(0.15, dashed=self.rng.random() < 0.3),
        }

    def table(self, prefix, flags, is_global):
        options = {}
        unmodeled = self.maybe(0.4 * bool(flags), unmodeled=flags[-1:])
        flags = flags[: len(flags) - len(unmodeled)]
        while flags:
            count = self.rng.randint(1, 2)
            option = self.option(flags[:count], list(options), is_global)
            flags = flags[count:]
            if flags and self.rng.random() < 0.15:
                option["negation"] = flags.pop()
            options[f"{prefix}{len(options)}"] = option
        return {"options": options, **unmodeled, **self.maybe(0.3, syntax=self.syntax())}

    def option(self, flags, others, is_global):
        mode = self.rng.choice(MODES)
        option = {"flag": flags, "value": mode, **self.rules(mode not in SWITCHES, others)}
        option |= self.maybe(0.6 * is_global, anywhere=True)
        option |= self.maybe(0.2 * bool(others), cancels=self.some(others))
        option |= self.maybe(0.3 * (mode not in SWITCHES), repeated=True)
        if mode == "until":
            option["until"] = self.some([";", "{} +", "--", "-a"])
            option |= self.maybe(0.4 * (not is_global), command=self.inner())
        elif mode == "required" and self.rng.random() < 0.25:
            option["arity"] = self.rng.randint(2, 3)
        elif mode in ("required", "optional", "optional-next"):
            option |= self.maybe(0.2, numeric=True)
        return option

    def inner(self):
        return self.rng.choice(["whole", "partial"])

    def rules(self, valued, others):
        rules = self.entry(valued)
        if self.rng.random() < 0.3 and (valued or others):
            entry = self.entry(valued) | self.maybe(valued, like=self.some(PATTERNS))
            if others:
                entry[self.rng.choice(["with", "without"])] = self.some(others)
            if "with" in entry and self.rng.random() < 0.4:
                entry["with"][0] += self.rng.choice(["=", "=a", "=x", "=-"])
            if self.rng.random() < 0.3:
                entry = {key: entry[key] for key in entry if key not in ("adds", "removes")}
                entry["unmodeled"] = True
            rules["when"] = [entry]
        elif valued and self.rng.random() < 0.1:
            rules["script"] = self.rng.choice(["sed", "awk"])
            deed = self.rng.choice(["write", "run", "network"])
            rules["when"] = [{"does": deed, "adds": self.some(EFFECTS)}]
        rules |= self.maybe(0.1 * valued, dashed=self.rng.random() < 0.5)
        return rules | self.maybe(0.4 * ("like" in rules), case="insensitive")

    def entry(self, valued):
        entry = self.maybe(0.5, adds=self.some(EFFECTS))
        entry |= self.maybe(0.4 * valued, like=self.some(PATTERNS))
        not_like = self.maybe(0.15 * valued, not_like=self.some(["a", "ab", "\\*", "", "a*"]))
        return entry | (not_like or self.maybe(0.2, removes=self.some(EFFECTS)))

    def action(self, head, spellings, shared, sole):
        rng = self.rng
        inherited = shared.get("options", {}) if rng.random() < 0.8 else {}
        visible = [it for it in inherited.values() if not head or it.get("anywhere")]
        taken = [flag for it in visible for flag in [*it["flag"], it.get("negation")]]
        flags = self.some([it for it in self.flags if it not in taken], 9)
        action = self.table("o", flags * (rng.random() < 0.9), False)
        for name, option in inherited.items():
            if option.get("anywhere") and rng.random() < 0.15:
                same = {key: option[key] for key in option.keys() - {"anywhere", "cancels", "when"}}
                action["options"][name] = same | {"overrides": True, "adds": self.some(EFFECTS)}
        slots, operands = self.slots(list(action["options"]))
        words = ["tool", "[+<chain>]" * (rng.random() < 0.15), "[global options]" * bool(inherited)]
        action["usage"] = " ".join([*words, head, "[options]", *slots])
        action |= self.maybe(0.3 * bool(spellings), aliases=[spellings.pop()] if spellings else [])
        action |= self.maybe(0.7 * sole, any_operand=True)
        action |= self.maybe(
            0.15 * (not visible and "--" not in action["usage"]), options_first=True
        )
        action |= self.maybe(0.5 * (not visible and not action["options"]), verbatim=True)
        return action | {"operands": operands} | self.maybe(0.3, adds=self.some(EFFECTS))

    def slots(self, options):
        rng = self.rng
        words, operands = [], {}
        count = rng.randint(0, 3)
        separated = rng.random() < 0.3
        for index in range(count):
            variadic, optional = rng.random() < 0.4, rng.random() < 0.7
            word = f"<s{index}>" + "..." * variadic
            words.append(f"[{word}]" if optional else word)
            runs = variadic and optional and index == 0 and not separated
            operands[f"s{index}"] = {
                **self.rules(True, options + list(operands)),
                **self.maybe(0.15 * bool(options), unless=self.some(options)),
                **self.maybe(0.3 * (variadic and count == 1 and not separated), rest=True),
                **(
                    self.maybe(0.4 * runs, **{"while": self.some(PATTERNS)})
                    or self.maybe(0.15 * variadic, command=self.inner())
                ),
            }
        if separated:
            words.insert(rng.randint(0, count), rng.choice(["--", "[--]"]))
        return words, operands
