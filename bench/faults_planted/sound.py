"""A plain parser of format 1 grammars. The fault sets patch this text, so keep to its wording."""

import re
import string

import toolgrammar

TRUTHY = {"true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0"}
LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Refused(Exception):
    pass


def make(grammar_file):
    return Parser(toolgrammar.load(grammar_file).schema).parse


def by_flag(options):
    return {flag: option for option in options for flag in option.flags}


def is_option(word):
    return word.startswith("-") and word not in ("-", "--")


def is_plain(word):
    return word != "--" and not is_option(word)


class Parser:
    def __init__(self, schema):
        self.globals = by_flag(schema.globals.options)
        self.anywhere = by_flag(option for option in schema.globals.options if option.anywhere)
        self.toolchains = any(action.selector for action in schema.actions)
        self.bare = None
        self.commands = {}
        self.scopes = {}
        self.declared = {}
        for action in schema.actions:
            for spelling in action.spellings:
                if spelling:
                    self.commands.setdefault(spelling[0], []).append((spelling, action))
                else:
                    self.bare = action
            shared = self.globals if action.bare else self.anywhere
            own = action.table.options
            self.scopes[action.name] = (shared if action.takes_globals else {}) | by_flag(own)
            fields = [*schema.globals.options, *own, *action.slots, action.selector]
            self.declared[action.name] = {field.name: field for field in fields if field}
        for candidates in self.commands.values():
            candidates.sort(key=lambda candidate: -len(candidate[0]))

    def parse(self, args):
        try:
            return self.read(list(args))
        except Refused as error:
            return {"action": "unmodeled", "fields": {}, "effects": [], "reason": str(error)}

    def read(self, args):
        toolchain = None
        if self.toolchains and args and args[0].startswith("+") and len(args[0]) > 1:
            toolchain = args.pop(0)[1:]
            if "/" in toolchain or "\\" in toolchain:
                raise Refused("the toolchain is a path")
        start, seen = self.read_globals(args)
        action, position, seen = self.find_action(args, start, seen)
        if start and not action.takes_globals:
            raise Refused("global options are not taken")
        if toolchain is not None:
            if action.selector is None:
                raise Refused("a toolchain is not taken")
            seen[action.selector.name] = toolchain
        early, late = self.read_tail(action, args, position, seen)
        operands = early + (late or [])
        if position == start and operands and not looks_like_path(operands[0]):
            raise Refused("unknown command")
        fill_slots(action, early, late, seen)
        fields = {}
        for name, value in seen.items():
            if isinstance(value, list):
                fields[name] = sorted(set(value))
            elif value is not False:
                fields[name] = value
        effects = effects_of(action, self.declared[action.name], fields)
        return {"action": action.name, "fields": fields, "effects": sorted(effects)}

    def read_globals(self, args):
        position, seen = 0, {}
        while position < len(args) and is_option(args[position]):
            attempt = dict(seen)
            try:
                position = read_option(self.globals, args, position, attempt)
            except Refused:
                if self.bare is None:
                    raise
                break
            seen = attempt
        return position, seen

    def find_action(self, args, start, seen):
        first = args[start] if start < len(args) else None
        for spelling, action in self.commands.get(first, []):
            attempt = dict(seen)
            between = self.anywhere if action.takes_globals else {}
            position = start + 1
            try:
                for expected in spelling[1:]:
                    while position < len(args) and is_option(args[position]):
                        position = read_option(between, args, position, attempt)
                    if position == len(args) or args[position] != expected:
                        raise Refused("another command")
                    position += 1
            except Refused:
                continue
            return action, position, attempt
        if self.bare is None:
            raise Refused("unknown command")
        return self.bare, start, seen

    def read_tail(self, action, args, position, seen):
        scope = self.scopes[action.name]
        rest = any(slot.rest for slot in action.slots)
        early = []
        while position < len(args):
            word = args[position]
            if word == "--":
                late = args[position + 1 :]
                return (late, None) if rest else (early, late)
            if is_option(word):
                position = read_option(scope, args, position, seen)
            elif rest or action.options_first:
                return args[position:], None
            else:
                early.append(word)
                position += 1
        return early, None


def looks_like_path(word):
    return word.startswith(".") or "/" in word


def read_option(scope, args, position, seen):
    word = args[position]
    if word.startswith("--"):
        flag, equals, value = word.partition("=")
        if flag not in scope:
            raise Refused("unknown flag")
        if equals:
            store_attached(scope[flag], value, seen)
            return position + 1
        return read_detached(scope[flag], args, position + 1, seen)
    letters = word[1:]
    for index, letter in enumerate(letters):
        option = scope.get("-" + letter)
        if option is None:
            raise Refused("unknown letter")
        remainder = letters[index + 1 :]
        if not remainder:
            return read_detached(option, args, position + 1, seen)
        if option.mode.value in ("none", "boolean"):
            store_switch(option, True, seen)
        elif remainder.startswith("="):
            raise Refused("= after a short flag")
        else:
            store_attached(option, remainder, seen)
            break
    return position + 1


def store_attached(option, value, seen):
    mode = option.mode.value
    if mode == "none":
        raise Refused("unexpected value")
    if mode != "boolean":
        store_values(option, [value], seen)
    elif value in ("true", "false"):
        store_switch(option, value == "true", seen)
    else:
        raise Refused("bad boolean")


def read_detached(option, args, position, seen):
    mode = option.mode.value
    following = args[position] if position < len(args) else None
    if mode == "boolean" and following is not None:
        if following in ("true", "false"):
            store_switch(option, following == "true", seen)
            return position + 1
        if following.translate(LOWER) in TRUTHY:
            raise Refused("ambiguous boolean")
    if mode in ("none", "boolean"):
        store_switch(option, True, seen)
        return position
    if mode == "required":
        if following is None:
            raise Refused("missing value")
        store_values(option, [following], seen)
        return position + 1
    if mode == "many":
        end = position
        while end < len(args) and is_plain(args[end]):
            end += 1
        if end == position:
            raise Refused("missing values")
        store_values(option, args[position:end], seen)
        return end
    if mode == "optional-next" and following is not None and is_plain(following):
        store_values(option, [following], seen)
        return position + 1
    store_values(option, [""], seen)
    return position


def store_switch(option, value, seen):
    if seen.get(option.name, value) != value:
        raise Refused("conflicting booleans")
    seen[option.name] = value


def store_values(option, values, seen):
    if option.name in seen and not option.repeated:
        raise Refused("given twice")
    if option.repeated or option.mode.value == "many":
        seen[option.name] = seen.get(option.name, []) + values
    else:
        seen[option.name] = values[0]


def fill_slots(action, early, late, seen):
    separator = action.separator.value
    if separator == "hard" or (separator == "soft" and late is not None):
        deal([slot for slot in action.slots if not slot.right], early, seen)
        deal([slot for slot in action.slots if slot.right], late or [], seen)
    else:
        deal(action.slots, early + (late or []), seen)


def deal(slots, words, seen):
    spare = len(words) - sum(slot.required for slot in slots)
    if spare < 0:
        raise Refused("too few operands")
    for slot in slots:
        extra = spare if slot.variadic else min(spare, int(not slot.required))
        spare -= extra
        count = extra + slot.required
        taken, words = words[:count], words[count:]
        if taken:
            seen[slot.name] = taken if slot.variadic else taken[0]
    if words:
        raise Refused("too many operands")


def effects_of(action, declared, fields):
    added, removed = set(action.adds), set()
    for name, value in fields.items():
        rules = declared[name].rules
        values = value if isinstance(value, list) else [value]
        for entry in rules.entries:
            if any(satisfies(item, entry, rules.insensitive) for item in values):
                if entry.unmodeled:
                    raise Refused("unmodeled value")
                added.update(entry.adds)
                removed.update(entry.removes)
    return added - removed


def satisfies(value, entry, insensitive):
    if entry.like and not any(matches(pattern, value, insensitive) for pattern in entry.like):
        return False
    return not any(matches(pattern, value, insensitive) for pattern in entry.not_like)


def matches(pattern, value, insensitive):
    if insensitive:
        pattern, value = pattern.translate(LOWER), value.translate(LOWER)
    parts = [part.replace("\\*", "*") for part in re.split(r"(?<!\\)\*", pattern)]
    expression = ".*".join(re.escape(part) for part in parts)
    return re.fullmatch(expression, value, re.DOTALL) is not None
