"""Puts many ways to write a header through agentlint's readers and through a program, in one session."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from agentlint import paths
from agentlint.agent_files.host import AgentHost
from agentlint.hosts import HOSTS
from agentlint.project.files import DiskFiles
from agentlint.project.regions import documents_in
from agentlint.project.workspace import Workspace
from conformance.hosts import probe
from conformance.hosts.releases import Release
from conformance.outcome import Outcome

_MARKDOWN = "---\nname: NAME\ndescription: Marked\n---\nStop.\n"
_TOML = 'name = "NAME"\ndescription = "Marked"\ndeveloper_instructions = "Stop."\n'
_AFTER_THE_DESCRIPTION = (
    *(": use it", " it:", " # note", "\n  more", "\n  more: text", "\n<example>\nuser: hi\n</example>", " --- it"),
    *("\ndescription: Marked", "\x1b", "\n\n# note", "\n..."),
)
_IN_PLACE_OF_IT = (
    '"Marked "hi""',
    "[beta] Marked",
    "*",
    "`Marked`",
    "|\n  Marked",
    '"Marked\nit"',
    '"Marked"#',
    ", Marked",
)


def _saved_in_each_way(text: str) -> list[bytes]:
    endings = [text.replace("\n", ending).encode() for ending in ("\n", "\r\n", "\r")]
    return [*endings, text.encode("utf-8-sig"), text.encode("utf-16"), text.replace("Stop", "Café").encode("latin-1")]


def _markdown() -> list[bytes]:
    texts = [_MARKDOWN.replace("Marked", f"Marked{more}") for more in _AFTER_THE_DESCRIPTION]
    texts += (_MARKDOWN.replace("Marked", other) for other in _IN_PLACE_OF_IT)
    texts += (above + _MARKDOWN for above in ("\n", " ", "-", "<!-- note -->\n", "```\n"))
    texts += (_MARKDOWN.replace("---", opener, 1) for opener in ("--- ", "---\n", "---yaml"))
    texts += (_MARKDOWN.replace("---\nStop", f"{closer}Stop") for closer in ("--- \n", "----\n", " ---\n", "---", "\n"))
    return [*_saved_in_each_way(_MARKDOWN), *(text.encode() for text in texts)]


def _toml() -> list[bytes]:
    more = ('name = "x"', "features = {\n  apps = false,\n}", "skills = []", "tools = []", "[tools]\nx = 1", "x = 1")
    texts = [_TOML + each for each in more]
    texts += (_TOML.replace("Stop.", escape) for escape in (r"\d", r"\e", r"\x41", r"\u00e9", " ", "a\nb"))
    return [*_saved_in_each_way(_TOML), f"[agent]\n{_TOML}".encode(), *(text.encode() for text in texts)]


def compare(release: Release) -> Iterator[Outcome]:
    """Each file is either read, so that its agent is offered with its description, or it is not."""
    host = next(host for host in HOSTS if host.name == release.host)
    assert isinstance(host, AgentHost)
    kind = host.kinds[0]
    ending, variants = (".md", _markdown()) if kind.has_header else (".toml", _toml())
    written = {f"a{index}": data for index, data in enumerate(variants)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, kind.in_project[0])
        folder.mkdir(parents=True)
        for name, data in written.items():
            (folder / f"{name}{ending}").write_bytes(data.replace(b"NAME", name.encode()))
        documents = documents_in(Workspace(HOSTS, DiskFiles()), [paths.absolute(scratch)])
        agents = (agent for document in documents for agent in host.agents(document))
        ours = {agent.name for agent in agents if agent.root and not agent.refusal}
        descriptions = probe.ask(release, scratch)["descriptions"]
    for name, data in written.items():
        is_read = "Marked" in descriptions.get(name, "")
        failure = f"{host.title} {'reads' if is_read else 'does not read'} it, and agentlint says otherwise"
        yield Outcome(repr(data), None if is_read == (name in ours) else failure)
