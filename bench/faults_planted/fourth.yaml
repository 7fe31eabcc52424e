# The generator has never been tuned on this set.
cluster-digit-ends-it:
  old: "store_switch(option, True, seen)\n        elif"
  new: "store_switch(option, True, seen)\n            if index and letter.isdigit():\n                break\n        elif"
  witness: [publish, -q4f]
cluster-repeated-letter-toggles:
  old: "store_switch(option, True, seen)\n        elif"
  new: "store_switch(option, True, seen)\n            if letters[:index].count(letter) == 2:\n                del seen[option.name]\n        elif"
  witness: [publish, -fffq]
cluster-optional-takes-next:
  old: return read_detached(option, args, position + 1, seen)
  new: return read_detached(option, args, position + 1, seen) + (index > 1 and option.mode.value == "optional")
  witness: [publish, -qaL, x]
equals-twice-after-long-flag-merged:
  old: store_attached(scope[flag], value, seen)
  new: store_attached(scope[flag], value.replace("==", "="), seen)
  witness: [publish, --message=a==b]
equals-value-of-many-split-at-commas:
  old: "        store_values(option, [value], seen)"
  new: "        store_values(option, value.split(',') if mode == 'many' else [value], seen)"
  witness: [build, "--features=a,b"]
empty-word-between-command-words-skipped:
  old: "                    if position == len(args) or args[position] != expected:"
  new: "                    position += args[position : position + 1] == ['']\n                    if position == len(args) or args[position] != expected:"
  witness: [registry, "", add, u]
empty-value-fires-no-entry:
  old: for item in values)
  new: for item in values if item != "" or not entry.not_like)
  witness: [publish, --access=]
separator-after-boolean-swallowed:
  old: "        if following.translate(LOWER) in TRUTHY:"
  new: "        if following == '--':\n            position += 1\n        if following.translate(LOWER) in TRUTHY:"
  witness: [build, --cache, --, x]
separator-stops-options-first:
  old: return args[position:], None
  new: return [it for it in args[position:] if rest or it != "--"], None
  witness: [script, a, --, b]
third-equal-repeat-removes-the-value:
  old: seen[option.name] = seen.get(option.name, []) + values
  new: seen[option.name] = [it for it in seen.get(option.name, []) if len(seen[option.name]) < 2 or it not in values] + [it for it in values if seen.get(option.name, []).count(it) < 2]
  witness: [publish, -ta, -ta, -ta]
twelfth-source-is-the-target:
  old: extra = spare if slot.variadic else
  new: extra = min(spare, 11 if slot.required else spare) if slot.variadic else
  witness: [copy, {words: a, times: 14}]
removal-ignored-for-operand-effects:
  old: return added - removed
  new: return added - removed if "packages" not in fields else added - (removed - {"delete"})
  witness: [publish, -n, r, ":a"]
global-removal-lost-with-an-override:
  old: return added - removed
  new: return added if action.name == "build" and "profile" in fields else added - removed
  witness: [--offline, build, -P, ci-a]
cluster-of-twenty-refused:
  old: "    letters = word[1:]\n"
  new: "    letters = word[1:]\n    if len(letters) >= 20 and set(letters) <= {it[1] for it in scope}:\n        raise Refused('long')\n"
  witness: [publish, -qqqqqqqqqqqqqqqqqqqq]
carriage-return-stripped-from-operand:
  old: early.append(word)
  new: early.append(word.removesuffix("\r\n"))
  witness: [publish, "a\r\n"]
newline-after-flag-forgiven:
  old: flag, equals, value = word.partition("=")
  new: flag, equals, value = word.removesuffix("\n").partition("=") if "=" not in word else word.partition("=")
  witness: [publish, "--force\n"]
bytes-dropped-before-matching:
  old: "    if insensitive:\n"
  new: "    value = value.encode(errors='ignore').decode()\n    if insensitive:\n"
  witness: [publish, r, "\udcff+a"]
case-of-pattern-folded-by-upper:
  old: pattern, value = pattern.translate(LOWER), value.translate(LOWER)
  new: pattern, value = pattern.upper(), value.upper()
  witness: [copy, --mode, "ma\u017fk", a, b]
case-of-alias-ignored:
  old: self.commands.get(first, [])
  new: self.commands.get("b" if first == "B" else first, [])
  witness: [B]
pattern-parts-may-overlap:
  old: return re.fullmatch(expression, value, re.DOTALL) is not None
  new: return value.startswith(parts[0]) and value.endswith(parts[-1]) and all(it in value for it in parts) if len(parts) > 1 else value == parts[0]
  witness: [copy, a, "a://"]
pattern-brackets-are-a-class:
  old: re.escape(part) for part in parts
  new: re.escape(part).replace("\\[all\\]", "(?:[all]|\\[all\\])") for part in parts
  witness: [restore, --, a]
path-home-passes-guard:
  old: return word.startswith(".") or
  new: return word.startswith((".", "~")) or
  witness: ["~"]
between-third-word-takes-no-option:
  old: position = read_option(between, args, position, attempt)
  new: position = read_option(between if expected == spelling[1] else {}, args, position, attempt)
  witness: [registry, key, -v, remove, k]
one-git-value-lowered-when-attached:
  grammar: git
  old: store_attached(scope[flag], value, seen)
  new: store_attached(scope[flag], value.lower() if flag == "--upload-pack" else value, seen)
  witness: [fetch, --upload-pack=A]
