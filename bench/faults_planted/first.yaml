# Faults in sound.py. `old` occurs there once and becomes `new`; `witness` is a line that shows it.
cluster-stops-after-first:
  old: "store_switch(option, True, seen)\n        elif"
  new: "store_switch(option, True, seen)\n            break\n        elif"
  witness: [publish, -qf]
cluster-skips-unknown-letter:
  old: raise Refused("unknown letter")
  new: "if index == 0:\n                raise Refused('unknown letter')\n            continue"
  witness: [publish, -qY]
cluster-value-from-second-letter:
  old: store_attached(option, remainder, seen)
  new: store_attached(option, letters[1:], seen)
  witness: [publish, -qmx]
cluster-boolean-takes-remainder:
  old: if option.mode.value in ("none", "boolean")
  new: if option.mode.value == "none"
  witness: [publish, -sq]
cluster-finds-first-equal-letter:
  old: letters[index + 1 :]
  new: letters[letters.index(letter) + 1 :]
  witness: [publish, -qfqmx, -ss, "false"]
long-cluster-cut-at-6:
  old: enumerate(letters)
  new: enumerate(letters[:6])
  witness: [publish, -qqqqqqf]
long-cluster-cut-at-12:
  old: enumerate(letters)
  new: enumerate(letters[:12])
  witness: [publish, -qqqqqqqqqqqqf]
equals-split-at-last:
  old: word.partition("=")
  new: word.rpartition("=") if "=" in word else (word, "", "")
  witness: [publish, --message=a=b]
equals-after-short-kept:
  old: remainder.startswith("=")
  new: remainder == "="
  witness: [publish, -m=x]
equals-stripped-from-value:
  old: store_attached(scope[flag], value, seen)
  new: store_attached(scope[flag], value.lstrip("="), seen)
  witness: [publish, --message==x]
empty-attached-takes-next:
  old: "if equals:"
  new: "if value:"
  witness: [publish, --message=, x]
empty-next-is-missing:
  old: "if following is None:"
  new: "if not following:"
  witness: [publish, -m, ""]
empty-operand-dropped:
  old: early.append(word)
  new: early.extend(filter(None, [word]))
  witness: [publish, ""]
empty-value-allows-repeat:
  old: if option.name in seen and
  new: if seen.get(option.name) and
  witness: [publish, -L, --lease=x]
empty-word-ends-many:
  old: is_plain(args[end])
  new: args[end] and is_plain(args[end])
  witness: [build, -F, a, ""]
second-separator-dropped:
  old: late = args[position + 1 :]
  new: 'late = [it for it in args[position + 1 :] if it != "--"]'
  witness: [publish, --, --]
separator-is-no-value:
  old: "if following is None:"
  new: 'if following in (None, "--"):'
  witness: [publish, -m, --]
separator-taken-by-optional-next:
  old: and is_plain(following)
  new: and not is_option(following)
  witness: [build, -j, --]
separator-at-end-not-given:
  old: late is not None)
  new: late)
  witness: [restore, a, b, --]
dash-ends-many:
  old: is_plain(args[end])
  new: not args[end].startswith("-")
  witness: [build, -F, "-"]
repeat-of-equal-value-allowed:
  old: if option.name in seen and
  new: if seen.get(option.name, values[0]) != values[0] and
  witness: [publish, -mx, -mx]
repeat-keeps-last-three:
  old: seen.get(option.name, []) + values
  new: seen.get(option.name, [])[-2:] + values
  witness: [publish, -ta, -tb, -tc, -td]
repeat-false-then-true-allowed:
  old: seen.get(option.name, value) != value
  new: seen.get(option.name) and not value
  witness: [publish, --sign=false, -s]
fourth-operand-unchecked:
  old: for item in values)
  new: for item in values[:3])
  witness: [restore, s, a, b, c, x.pem]
seventh-operand-lost:
  old: taken if slot.variadic
  new: taken[:6] if slot.variadic
  witness: [open, a, b, c, d, e, f, g]
optional-slot-is-greedy:
  old: min(spare, int(not slot.required))
  new: int(not slot.required)
  witness: [registry, add, x]
later-add-beats-removal:
  old: added.update(entry.adds)
  new: "added.update(entry.adds)\n                removed.difference_update(entry.adds)"
  witness: [publish, -n, -f]
action-effect-not-removable:
  old: return added - removed
  new: return added - removed | set(action.adds)
  witness: [publish, --offline]
false-boolean-fires:
  old: self.declared[action.name], fields)
  new: self.declared[action.name], seen)
  witness: [publish, --sign=false]
override-keeps-global-rules:
  old: "[*schema.globals.options, *own,"
  new: "[*own, *schema.globals.options,"
  witness: [build, -P, ci-x]
newline-stops-wildcard:
  old: value, re.DOTALL)
  new: value)
  witness: [publish, r, "+a\nb"]
newline-cuts-attached-value:
  old: store_values(option, [value], seen)
  new: store_values(option, [value.split("\n")[0]], seen)
  witness: [publish, "--message=a\nb"]
bytes-raise-in-cluster:
  old: letters = word[1:]
  new: letters = word.encode()[1:].decode()
  witness: [publish, "-m\udcff"]
bytes-replaced-in-set:
  old: sorted(set(value))
  new: sorted({it.encode(errors="replace").decode() for it in value})
  witness: [open, "\udcff"]
case-of-long-flag-ignored:
  old: if flag not in scope
  new: if (flag := flag.lower()) not in scope
  witness: [publish, --FORCE]
case-of-second-command-word-ignored:
  old: args[position] != expected
  new: args[position].lower() != expected
  witness: [cache, CLEAR]
case-of-truth-word-kept:
  old: following.translate(LOWER) in
  new: following in
  witness: [publish, -s, "Yes"]
case-folded-by-unicode-lower:
  old: value.translate(LOWER)
  new: value.lower()
  witness: [copy, --mode, "mas\u212a", a, b]
case-of-truth-word-folded:
  old: following.translate(LOWER) in
  new: following.casefold() in
  witness: [publish, -s, "ye\u017f"]
pattern-matches-prefix:
  old: re.fullmatch(
  new: re.match(
  witness: [restore, --, a.pemx]
pattern-star-needs-a-character:
  old: '".*".join'
  new: '".+".join'
  witness: [publish, r, +]
pattern-escape-ignored:
  old: 'r"(?<!\\)\*"'
  new: 'r"\\?\*"'
  witness: [restore, --, a]
path-backslash-in-toolchain:
  old: ' or "\\" in toolchain'
  new: ""
  witness: ['+a\b', build]
path-backslash-passes-guard:
  old: '"/" in word'
  new: '"/" in word.replace("\\", "/")'
  witness: ['a\b']
path-star-stops-at-slash:
  old: '".*".join'
  new: '"[^/]*".join'
  witness: [publish, r, +a/b]
between-any-global:
  old: between = self.anywhere if
  new: between = self.globals if
  witness: [registry, -p, add, x]
between-only-one-option:
  old: "                    while position < len(args) and is_option"
  new: "                    if position < len(args) and is_option"
  witness: [registry, -v, --offline, add, x]
between-record-leaks:
  old: "attempt = dict(seen)\n            between"
  new: "attempt = seen\n            between"
  witness: [registry, -Px]
between-without-globals:
  old: between = self.anywhere if action.takes_globals else {}
  new: between = self.anywhere
  witness: [cache, -v, clear]
