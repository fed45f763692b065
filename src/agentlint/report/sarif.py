"""SARIF 2.1.0, within what GitHub's code scanning takes."""

import os
import re
from functools import cache
from typing import Any
from urllib.parse import quote

from agentlint import __version__
from agentlint.engine.fingerprints import fingerprints
from agentlint.finding import Finding, Place, Severity
from agentlint.hosts import all_rules
from agentlint.output.json import dump
from agentlint.output.paths import repository_path
from agentlint.report import Report, with_help
from agentlint.rules.docs import Page
from agentlint.rules.registry import Rule
from agentlint.source import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_SECURITY_SEVERITIES = {Severity.ERROR: "8.0", Severity.WARNING: "5.0", Severity.INFO: "2.0"}
_MAX_RESULTS = 25_000  # GitHub refuses a run with more.
_MAX_DESCRIPTION = 1024


def sarif(report: Report) -> str:
    """Past GitHub's limit the findings go on in a further run, each under its own category."""
    marked = list(zip(report.findings, fingerprints(report.findings, repository_path), strict=True))
    parts = [marked[start : start + _MAX_RESULTS] for start in range(0, len(marked) or 1, _MAX_RESULTS)]
    runs = [_run(part, number) for number, part in enumerate(parts)]
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": runs})


def _run(marked: list[tuple[Finding, str]], number: int) -> dict[str, Any]:
    indexes = {id: index for index, id in enumerate(sorted({finding.rule for finding, _ in marked}))}
    driver = {"name": "agentlint", "version": __version__, "rules": [_rule(all_rules()[id]) for id in indexes]}
    results = [_result(finding, indexes[finding.rule], fingerprint) for finding, fingerprint in marked]
    category = {"automationDetails": {"id": f"agentlint-{number + 1}/"}} if number else {}
    return {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results} | category


def _rule(rule: Rule) -> dict[str, Any]:
    page = Page(rule)
    whole = " ".join([page.summary, *page.reason])
    properties: dict[str, Any] = {"tags": [rule.group]}
    if rule.group == "security":
        properties["security-severity"] = _SECURITY_SEVERITIES[rule.severity]
    return {
        "id": rule.id,
        "shortDescription": {"text": _escaped(page.summary)[:_MAX_DESCRIPTION]},
        "fullDescription": {"text": _escaped(whole)[:_MAX_DESCRIPTION]},
        "help": {"text": _escaped(whole), "markdown": page.markdown()},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": properties,
    }


def _result(finding: Finding, index: int, fingerprint: str) -> dict[str, Any]:
    text = _escaped(with_help(finding))
    related = [
        _location(place) | {"id": number, "message": {"text": _escaped(place.label)}}
        for number, place in enumerate(finding.related, 1)
    ]
    links = "".join(f" ([{_link_text(place.label)}]({number}))" for number, place in enumerate(finding.related, 1))
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": _LEVELS[finding.severity],
        "message": {"text": text + links},
        "locations": [_location(finding.place)],
        "partialFingerprints": {"agentlint/v1": fingerprint},
    } | ({"relatedLocations": related} if related else {})


def _location(place: Place) -> dict[str, Any]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.line,
        "endColumn": place.end_column,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(repository_path(place.path))}, "region": region}}


@cache
def _uri(path: str) -> str:
    return quote(os.fsencode(path))


def _link_text(label: str) -> str:
    return re.sub(r"[][\\]", r"\\\g<0>", _escaped(label)) or "related"


def _escaped(text: str) -> str:
    """In a message, braces are placeholders and `](` makes a link."""
    return printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")
