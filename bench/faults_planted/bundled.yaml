# Faults in toolgrammar itself. `module` is the file that holds `old`.
long-cluster-cut:
  module: scanner
  old: "while at < len(word):"
  new: "while at < min(len(word), 9):"
  witness: [publish, -qqqqqqqqf]
equals-split-at-last:
  module: scanner
  old: "equals = word.find(\"=\")\n        if equals < 0:"
  new: "equals = word.rfind(\"=\")\n        if equals < 0:"
  witness: [publish, --message=a=b]
equals-after-short-kept:
  module: scanner
  old: text.startswith("=")
  new: text == "="
  witness: [publish, -m=x]
boolean-ignores-case:
  module: scanner
  old: value != "true" and
  new: value.lower() != "true" and
  witness: [publish, --sign=TRUE]
many-takes-separator:
  module: scanner
  old: and scope.is_plain(self.args[end])
  new: and not scope.is_option_word(self.args[end])
  witness: [build, -F, a, --]
until-ends-early:
  module: scanner
  grammar: find
  old: " and args[first : last + 1] == words"
  new: ""
  witness: [-exec, rm, a, +]
dashless-stops-at-value:
  module: scanner
  grammar: tar
  old: "if following == FAILED:\n                break"
  new: "if following == FAILED or following > 2:\n                break"
  witness: [cfCv, a.tar, dir, x]
toolchain-allows-backslash:
  module: reader
  old: ' or "\\" in word'
  new: ""
  witness: ['+a\b', build]
guard-allows-any-dot:
  module: reader
  old: word.startswith(".") or
  new: '"." in word or'
  witness: [a.txt]
between-without-globals:
  module: reader
  old: " and (node.plan.takes_globals or not interrupted)"
  new: ""
  witness: [cache, -v, clear]
between-record-leaks:
  module: reader
  old: self.restore(saved)
  new: pass
  witness: [registry, -Px]
later-add-beats-removal:
  module: reader
  old: removes |= trigger.removes
  new: removes = removes & ~trigger.adds | trigger.removes
  witness: [publish, -n, -f]
inner-effects-lost:
  module: reader
  grammar: find
  old: effects = effects | inner.effects
  new: effects = effects or inner.effects
  witness: [-delete, -exec, git, push, -f, ";"]
false-then-true-allowed:
  module: record
  old: earlier is not None and earlier != value
  new: earlier and earlier != value
  witness: [publish, --sign=false, -s]
empty-value-allows-repeat:
  module: record
  old: if flag.name in self.fields and not
  new: if self.fields.get(flag.name) and not
  witness: [publish, -L, --lease=x]
set-sorted-as-bytes:
  module: record
  old: values.sort()
  new: "values.sort(key=lambda it: it.encode('utf-8', 'surrogateescape'))"
  witness: [open, "\udc80", "\u65e5"]
separator-first-not-given:
  module: slots
  old: "if early < 0:"
  new: "if early <= 0:"
  witness: [restore, --, a]
seventeenth-operand-lost:
  module: slots
  old: "for index in operands[start:end]]"
  new: "for index in operands[start:end][:16]]"
  witness: [open, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]
fifth-value-unchecked:
  module: effects
  old: "for item in value:"
  new: "for item in value[:4]:"
  witness: [restore, --, a, b, c, d, x.pem]
unicode-lower:
  module: patterns
  old: text.lower() if text.isascii() else text.translate(_ASCII_LOWER)
  new: text.lower()
  witness: [copy, --mode, "mas\u212a", a, b]
middle-overlaps-suffix:
  module: patterns
  old: value.find(part, start, end)
  new: value.find(part, start)
  witness: [copy, a, "x://"]
middles-in-any-order:
  module: patterns
  old: start = found + len(part)
  new: start = found
  witness: [publish, -t, v1.2-rc]
