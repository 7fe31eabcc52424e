"""The text of `argvfuzz --help`, apart from click, whose import is most of a start-up."""

VERBS = {
    "run": "Fuzz a grammar, a parser, a policy or a program.",
    "record": "Keep your tests' calls of a program as inputs for later runs.",
    "replay": "Show saved inputs as command lines, and whether they still fail.",
    "accept": "Let runs pass in spite of known findings.",
    "promote": "Turn a finding into a case of the corpus.",
    "gate": "Replay corpus files; fail if a case does.",
    "parse": "Show how a grammar reads one command line.",
    "check": "Report every error in grammars.",
    "draft": "Write a first grammar for an installed tool.",
    "mutate": "Write mutants of a file, as a plan describes them.",
    "driver": "Write and validate a fuzz driver for a C or Python function.",
    "report": "Write findings and coverage as one HTML page.",
    "export": "Write a target's files for OSS-Fuzz and ClusterFuzzLite.",
}

OVERVIEW = """\
Usage: argvfuzz [OPTIONS] COMMAND [ARGS]...

  Find the command lines that a parser, a policy or a program gets wrong.

  Exit status: 0 nothing wrong, 1 findings or failed cases, 2 could not do the
  job.

Options:
  --version   Show the version and exit.
  -h, --help  Show this message and exit.

Commands:
""" + "\n".join(f"  {verb:9}{purpose}" for verb, purpose in VERBS.items())
