"""JUnit XML, as CI services read it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from argvfuzz.inputs.quoting import printable


class CaseResult(NamedTuple):
    name: str
    verdict: str | None = None  # "failure", "error" or "skipped"; nothing if it passed.
    message: str = ""
    check: str | None = None
    details: str | None = None


class Suite(NamedTuple):
    name: str
    seconds: float
    results: Sequence[CaseResult]


def junit(suites: Iterable[Suite]) -> str:
    root = ElementTree.Element("testsuites")
    root.extend([_element(suite) for suite in suites])
    for count in ("tests", "failures", "errors", "skipped"):
        root.set(count, str(sum(int(suite.attrib[count]) for suite in root)))
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="us-ascii")
    return document.decode() + "\n"


def _element(suite: Suite) -> ElementTree.Element:
    name = printable(suite.name)
    element = ElementTree.Element("testsuite", name=name)
    for result in suite.results:
        test = ElementTree.SubElement(
            element, "testcase", classname=name, name=printable(result.name)
        )
        if result.verdict:
            kind = {"type": result.check} if result.check else {}
            said = ElementTree.SubElement(
                test, result.verdict, kind, message=printable(result.message)
            )
            said.text = result.details and printable(result.details)
    verdicts = [result.verdict for result in suite.results]
    element.attrib.update(
        tests=str(len(verdicts)),
        failures=str(verdicts.count("failure")),
        errors=str(verdicts.count("error")),
        skipped=str(verdicts.count("skipped")),
        time=f"{suite.seconds:.3f}",
    )
    return element
