"""What a run on a user's parser makes of planted faults."""

from dataclasses import replace

from argvfuzz.observe.constants import constants_in
from bench.faults_planted.faults import Fault, load
from bench.faults_planted.fuzzers import campaign
from tests.project import needs_atheris, needs_sandbox

FIRST = {fault.name: fault for fault in load("first")}
EXIT = "if word == 'a': __import__('os')._exit(0)"
SPIN = " " * 16 + "while word == 'a': pass"
SPINS = Fault("spins", "early.append(word)", "early.append(word)\n" + SPIN, [])


def test_constants_leave_out_messages_and_what_no_word_can_hold(tmp_path):
    source = tmp_path / "parser.py"
    source.write_text(
        "def parse(args):\n"
        "    if args[0] in ('@{u}', b'\\xff', '\\0', '\\ud800') or len(args) > 17:\n"
        "        raise ValueError('too many')\n"
    )
    texts, limits = constants_in([str(source)])
    assert (set(texts), limits) == ({"@{u}", "\udcff"}, (17,))


@needs_atheris
@needs_sandbox
class TestRuns:
    def test_two_faults_give_two_short_findings(self):
        planted = [FIRST["cluster-value-from-second-letter"], FIRST["bytes-replaced-in-set"]]
        findings = campaign(planted, "depot", "--runs=1500", "--seed=1")["findings"]
        assert len(findings) == 2
        assert all(len(finding["argv"]) <= 4 for finding in findings)

    def test_the_end_of_a_run_is_no_finding(self):
        # Between whole seconds it is the supervisor, not libFuzzer, that stops the worker.
        assert campaign([], "depot", "--time=1.2", "--seed=1")["findings"] == []

    def test_a_parser_that_ends_its_process_is_a_finding(self):
        exits = replace(SPINS, new=SPINS.new.replace(SPIN.strip(), EXIT))
        [finding] = campaign([exits], "depot", "--runs=600", "--seed=1")["findings"]
        assert (finding["exception"], finding["confirmed"]) == ("SystemExit", True)

    def test_a_hang_leaves_time_for_other_faults(self):
        planted = [SPINS, FIRST["action-effect-not-removable"]]
        result = campaign(planted, "depot", "--runs=600", "--seed=1", "--timeout=2")
        assert {finding["check"] for finding in result["findings"]} == {"timeout", "disagreement"}
