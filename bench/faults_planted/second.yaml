# Faults at limits, in ordering and normalisation, and behind magic words.
ninth-repeat-lost:
  old: seen.get(option.name, []) + values
  new: (seen.get(option.name, []) + values if len(values) > 1 else (seen.get(option.name, []) + values)[:8])
  witness: [publish, -t1, -t2, -t3, -t4, -t5, -t6, -t7, -t8, -t9]
seventeenth-operand-lost:
  old: taken if slot.variadic
  new: taken[:16] if slot.variadic
  witness: [open, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]
ninth-value-unchecked:
  old: for item in values)
  new: for item in values[:8])
  witness: [restore, --, a, b, c, d, e, f, g, h, x.pem]
many-stops-at-ten:
  old: while end < len(args) and
  new: while end < min(len(args), position + 10) and
  witness: [build, -F, a, b, c, d, e, f, g, h, i, j, k]
cluster-of-nine-loses-next-value:
  old: return read_detached(option, args, position + 1, seen)
  new: return read_detached(option, args, position + 1 + index // 8 * (option.mode.value == "required"), seen)
  witness: [publish, -qqqqqqqqm, x]
value-cut-at-1024:
  old: seen[option.name] = values[0]
  new: seen[option.name] = values[0][:1024]
  witness: [publish, -m, {repeat: a, times: 1025}]
pattern-sees-256-characters:
  old: re.fullmatch(expression, value,
  new: re.fullmatch(expression, value[:256],
  witness: [restore, --, {repeat: a.pem, times: 60}]
words-past-64-ignored:
  old: list(args)
  new: list(args[:64])
  witness: [publish, {words: -q, times: 64}, -f]
neighbouring-equal-operands-merged:
  old: early.append(word)
  new: early.extend([word][early[-1:] == [word] :])
  witness: [copy, a, a]
value-equal-to-own-flag-refused:
  old: "if following is None:"
  new: "if following is None or following in option.flags:"
  witness: [publish, -m, --message]
operand-equal-to-command-word-dropped:
  old: early.append(word)
  new: early.extend({word} - {action.name})
  witness: [restore, restore]
attached-separator-emptied:
  old: store_attached(option, remainder, seen)
  new: store_attached(option, {"--":""}.get(remainder, remainder), seen)
  witness: [publish, -m--]
set-sorted-as-utf16:
  old: sorted(set(value))
  new: "sorted(set(value), key=lambda it: it.encode('utf-16-be', 'surrogatepass'))"
  witness: [open, "\uffff", "\U0001f600"]
set-sorted-as-bytes:
  old: sorted(set(value))
  new: "sorted(set(value), key=lambda it: it.encode('utf-8', 'surrogateescape'))"
  witness: [open, "\udc80", "\u65e5"]
set-merges-letter-case:
  old: sorted(set(value))
  new: "sorted({it.lower(): it for it in value}.values())"
  witness: [open, a, A]
toolchain-stripped:
  old: args.pop(0)[1:]
  new: args.pop(0)[1:].strip()
  witness: ["+a ", build]
optional-number-normalised:
  old: "is_plain(following):\n        store_values(option, [following], seen)"
  new: "is_plain(following):\n        store_values(option, [str(int(following)) if following.isdecimal() else following], seen)"
  witness: [build, -j, "007"]
set-merges-normal-forms:
  old: sorted(set(value))
  new: "sorted({__import__('unicodedata').normalize('NFC', it): it for it in value}.values())"
  witness: [open, "\u00e9", "e\u0301"]
negative-number-is-plain:
  old: return word != "--" and not is_option(word)
  new: return word != "--" and not is_option(word) or word[1:].isdigit()
  witness: [build, -j, "-5"]
pattern-dot-is-any:
  old: re.escape(part)
  new: re.escape(part).replace("\\.", ".")
  witness: [restore, --, axpem]
pattern-dollar-before-newline:
  old: re.fullmatch(expression,
  new: re.match(expression + "$",
  witness: [restore, --, "a.pem\n"]
pattern-never-backtracks:
  old: '".*".join(re.escape(part) for part in parts)'
  new: re.escape(parts[0]) + "".join(f"(?>.*?{re.escape(it)})" if it else ".*" for it in parts[1:])
  witness: [restore, --, a.pem.pem]
alias-drops-leading-globals:
  old: "attempt = dict(seen)\n            between"
  new: "attempt = dict(seen) if len(spelling) <= len(action.spellings[0]) else {}\n            between"
  witness: [-p, registry, upload]
toolchain-hides-globals:
  old: start, seen = self.read_globals(args)
  new: "start, seen = self.read_globals(args)\n        seen.pop('config' * bool(toolchain), None)"
  witness: [+a, -ca, build]
removal-outlives-its-parse:
  old: added, removed = set(action.adds), set()
  new: added, removed = set(action.adds), declared.setdefault("", set())
  witness: [publish, -f]
  after: [publish, -n]
magic-word-equal:
  old: early.append(word)
  new: early.append({"@{upstream}":"origin"}.get(word, word))
  witness: [publish, "@{upstream}"]
magic-prefix-of-value:
  old: seen[option.name] = values[0]
  new: seen[option.name] = values[0].removeprefix("file://")
  witness: [publish, -m, "file://a"]
three-switches-lose-an-effect:
  old: return added - removed
  new: return added - removed - ({"overwrite"} if {"force", "all", "ipv4"} <= fields.keys() else set())
  witness: [publish, -fa4]
empty-late-operand-after-false:
  old: late = args[position + 1 :]
  new: late = [it for it in args[position + 1 :] if it or False not in seen.values()]
  witness: [publish, --sign=false, --, ""]
one-option-of-git-lost:
  grammar: git
  old: elif value is not False
  new: elif value is not False and (action.name, name) != ("fetch", "prune_tags")
  witness: [fetch, --prune-tags]
one-pair-of-git-options-clashes:
  grammar: git
  old: return added - removed
  new: return added - removed if not (action.name == "push" and {"force", "atomic"} <= fields.keys()) else set()
  witness: [push, --force, --atomic]
one-git-option-loses-empty-value:
  grammar: git
  old: elif value is not False
  new: elif value is not False and (action.name, name, value) != ("commit", "author", "")
  witness: [commit, --author=]
