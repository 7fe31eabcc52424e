# Faults that need two or three conditions at once, or one option of a large grammar.
cluster-of-four-distinct-keeps-equals:
  old: remainder.startswith("=")
  new: remainder.startswith("=") and len(set(letters[:index])) < 3
  witness: [publish, -qfam=x]
dash-inside-cluster-skipped:
  old: letters = word[1:]
  new: letters = word[1:3] + word[3:].replace("-", "", word[1:2] == "q")
  witness: [publish, -qf-a]
three-dashes-read-as-two:
  old: word.partition("=")
  new: ("--" + word.lstrip("-")).partition("=")
  witness: [publish, ---force]
two-equals-signs-and-a-slash:
  old: store_attached(scope[flag], value, seen)
  new: store_attached(scope[flag], value.rpartition("=")[2] if "/" in value else value, seen)
  witness: [publish, --message=a=b/c]
long-value-with-a-wide-character-cut:
  old: seen[option.name] = values[0]
  new: "seen[option.name] = values[0] if len(values[0]) > 64 else values[0].encode(errors='surrogateescape')[:64].decode(errors='surrogateescape')"
  witness: [publish, -m, {repeat: "\u00e9", times: 40}]
third-separator-dropped:
  old: late = args[position + 1 :]
  new: 'late = [it for at, it in enumerate(args) if at > position and not (it == "--" and args[position:at].count("--") == 2)]'
  witness: [publish, --, --, --]
late-help-is-refused:
  old: return (late, None) if rest
  new: "if late[1:2] == ['--help']:\n                    raise Refused('help')\n                return (late, None) if rest"
  witness: [publish, --, a, --help]
rest-drops-a-later-separator:
  old: return args[position:], None
  new: return args[position:position + 2] + [it for it in args[position + 2 :] if it != "--"], None
  witness: [run, a, b, --]
repeated-value-in-cluster-swallows-a-dash:
  old: "store_attached(option, remainder, seen)\n            break"
  new: "store_attached(option, remainder, seen)\n            if index and option.repeated and args[position + 1 : position + 2] == ['-']:\n                return position + 2\n            break"
  witness: [publish, -qta, "-"]
global-on-both-sides-allowed-twice:
  old: early, late = self.read_tail(action, args, position, seen)
  new: "before = {it: seen.pop(it) for it in ['profile'] if it in seen and not start}\n        early, late = self.read_tail(action, args, position, seen)\n        seen = before | seen"
  witness: [registry, -Pa, add, -Pb, x]
value-between-words-equals-next-word:
  old: "                for expected in spelling[1:]:\n"
  new: "                for expected in spelling[1:]:\n                    position += args[position : position + 2] == ['-P', expected]\n"
  witness: [registry, -P, add, add, x]
fifth-global-not-read:
  old: "seen = attempt\n        return"
  new: "seen = attempt if len(attempt) < 5 else seen\n        return"
  witness: [-v, -p, -Ca, -Pa, --offline, publish]
second-toolchain-accepted:
  old: if self.toolchains and args
  new: while self.toolchains and args
  witness: [+a, +b, build]
only-first-of-two-when-entries:
  old: removed.update(entry.removes)
  new: "removed.update(entry.removes)\n                if entry.like:\n                    break"
  witness: [publish, r, +a, ":a"]
unmodeled-entry-loses-to-removal:
  old: "if entry.unmodeled:"
  new: 'if entry.unmodeled and "offline" not in fields:'
  witness: [--offline, -c, include.a, publish]
removal-of-two-effects-keeps-one:
  old: return added - removed
  new: return added - set(sorted(added & removed)[:2])
  witness: [publish, --offline, -nf, r, ":a"]
not-like-matches-prefix:
  old: matches(pattern, value, insensitive) for pattern in entry.not_like
  new: matches(pattern + ",*", value + ",", insensitive) for pattern in entry.not_like
  witness: [publish, --access, "team,a"]
insensitive-value-stored-lower:
  old: seen[option.name] = values[0]
  new: seen[option.name] = values[0].lower() if option.rules.insensitive and not values[0].isascii() else values[0]
  witness: [copy, --mode, "\u0130", a, b]
pattern-sees-normalised-path:
  old: re.fullmatch(expression, value,
  new: re.fullmatch(expression, value.replace("//", "/"),
  witness: [copy, a, "b://c/"]
guard-checks-only-early-operands:
  old: if position == start and operands and
  new: if position == start and early and
  witness: [--, a]
exactly-thirteen-words:
  old: list(args)
  new: list(args[:-1] if len(args) == 13 and "--" in args else args)
  witness: [publish, {words: -q, times: 10}, --, a]
cache-keyed-by-joined-words:
  old: return self.read(list(args))
  new: "key = ' '.join(args)\n            return self.scopes.get((key,)) or self.scopes.setdefault((key,), self.read(list(args)))"
  witness: [publish, a b]
  after: [publish, a, b]
one-git-letter-lost-in-a-cluster:
  grammar: git
  old: "store_switch(option, True, seen)\n        elif"
  new: "store_switch(option, (letter, index, args[0]) != ('d', 2, 'clean'), seen)\n        elif"
  witness: [clean, -fxdq]
three-git-options-clash:
  grammar: git
  old: return added - removed
  new: return added - removed if not {"amend", "no_verify", "author"} <= fields.keys() else set()
  witness: [commit, --amend, --no-verify, --author=a]
