"""The output of `test`."""

from collections import Counter
from collections.abc import Sequence

from agentlint.claude.hooks.handler import Handler
from agentlint.claude.trace.expectations import ExpectationResult, Status
from agentlint.claude.trace.report import capped, trace_data, trace_lines
from agentlint.claude.trace.roster import line_of, place_of
from agentlint.finding import count
from agentlint.output.json import dump
from agentlint.output.paths import shown_path
from agentlint.output.terminal import Line, Terminal
from agentlint.source import printable

OPENINGS = ('{"tests": [', '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="agentlint"')
"""How a JSON report and a JUnit report begin."""
_STYLES: dict[Status, str] = {"passed": "green", "failed": "bold red", "undecided": "bold yellow"}
_NAME_LENGTH = 200


def _name(result: ExpectationResult) -> str:
    return capped(result.expectation.name, _NAME_LENGTH)


def _path(result: ExpectationResult) -> str:
    return shown_path(result.expectation.table.source.path)


def results_text(results: Sequence[ExpectationResult], untested: Sequence[Handler], terminal: Terminal) -> str:
    lines: list[Line] = []
    for result in results:
        lines += terminal.wrap([(result.status, _STYLES[result.status]), ("  ", "")], _name(result))
        if result.status != "passed":
            lines += terminal.wrap([(f"  {_path(result)}:{result.expectation.table.line}: ", "")], result.message)
            lines += [*trace_lines(result.trace, terminal, "  "), []]
    if lines[-1]:
        lines.append([])
    if untested:
        lines.append([(f"No test made {'this guard' if len(untested) == 1 else 'these guards'} block:", "bold")])
        for handler in untested:
            lead = [(f"  {place_of(handler)}  {handler.event}  ", "")]
            lines += terminal.wrap(lead, capped(handler.command, _NAME_LENGTH), indent=4)
        lines.append([])
    tally = Counter(result.status for result in results)
    counts = ", ".join(f"{tally[status]} {status}" for status in _STYLES if tally[status])
    return terminal.render([*lines, [(f"Ran {count(len(results), 'test')}: {counts}.", "bold")]])


def results_json(results: Sequence[ExpectationResult], untested: Sequence[Handler]) -> str:
    tests = [
        {
            "name": _name(result),
            "path": _path(result),
            "line": result.expectation.table.line,
            "status": result.status,
            "message": result.message or None,
            "trace": trace_data(result.trace),
        }
        for result in results
    ]
    guards = [
        {"event": handler.event, "path": shown_path(handler.owner.document.path), "line": line_of(handler)}
        for handler in untested
    ]
    tally = Counter(result.status for result in results)
    return dump({"tests": tests, "untested_guards": guards, "summary": {status: tally[status] for status in _STYLES}})


def results_junit(results: Sequence[ExpectationResult], untested: Sequence[Handler]) -> str:
    """A test that cannot be decided is an `error`."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    tally = Counter(result.status for result in results)
    counts = {"tests": str(len(results)), "failures": str(tally["failed"]), "errors": str(tally["undecided"])}
    root = Element("testsuites", {"name": "agentlint", **counts})
    suite = SubElement(root, "testsuite", {"name": "agentlint", **counts, "skipped": "0"})
    plain, seen = Terminal(), Counter[str]()
    for result in results:
        name, path, line = _xml_text(_name(result)), _xml_text(_path(result)), str(result.expectation.table.line)
        # Readers keep only one of two cases that have the same name.
        seen[name] += 1
        if seen[name] > 1:
            name += f" ({seen[name]})"
        case = SubElement(suite, "testcase", name=name, classname=path, file=path, line=line)
        if result.status != "passed":
            tag = "failure" if result.status == "failed" else "error"
            detail = SubElement(case, tag, message=_xml_text(capped(result.message, 1000)), type=result.status)
            detail.text = _xml_lines(plain.render(trace_lines(result.trace, plain)))
    if untested:
        rows = (f"No test made the guard at {place_of(handler)} block." for handler in untested)
        SubElement(suite, "system-out").text = "\n".join(map(_xml_text, rows))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _xml_text(line: str) -> str:
    """XML has no way to write a control character, half a surrogate pair or a noncharacter."""
    text = printable(line).encode(errors="backslashreplace").decode()
    return text.replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff").replace("##[", "##\\[")


def _xml_lines(text: str) -> str:
    return "\n".join(map(_xml_text, text.split("\n")))
