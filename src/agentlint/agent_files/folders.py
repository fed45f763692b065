"""A project, as a host sees it that keeps agents in folders of its own."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.project.document import JSON_HAS_BEHAVIOUR, Document, Stray
from agentlint.project.files import FILE
from agentlint.project.host import Host
from agentlint.project.kinds import FileKind
from agentlint.project.scope import Scope, is_readme
from agentlint.project.workspace import Site

DESCRIBES_AGENT = r"""\A\s*(?:---\s*\n|\{\s*)?(?:.*\n){0,6}?\s{0,4}"?description"?\s?[:=]"""
"""The start of a file that is meant as an agent, in whichever syntax."""
_NAMES_AGENT = r"""\A(?=(?:(?!\[).*\n){0,6}?(?:name|mode)\s?[:=])"""


class AgentFolders(Scope):
    is_collection = False
    how_to_write = "make it a `.md` file with YAML frontmatter"

    def __init__(self, site: Site, host: Host) -> None:
        super().__init__(site.workspace, site.folder, site.boundary, host)
        self.is_private = self.is_home or self.root == f"{self.workspace.home}/.config/opencode"

    @property
    def is_home(self) -> bool:
        return self.root == self.workspace.home

    def search(self, kind: FileKind, place: str, ending: str) -> Iterator[Document]:
        """The agents below a folder, and the files there that would be agents with the right ending."""
        folder = f"{self.root}/{place}".rstrip("/")
        for path in self.below(folder):
            if path.endswith(ending) or self.is_dead_end(path):
                yield Document(kind, path, self, folder)
            elif path.lower().endswith((".md", ".markdown", ".mdx", ".toml", ".yaml", ".yml", ".json", ".txt")):
                why = f"{self.host.title} reads only `{ending}` files as agents"
                holds = (JSON_HAS_BEHAVIOUR if path.lower().endswith(".json") else "") + DESCRIBES_AGENT
                yield Stray(path, self, "agent", why, self.how_to_write, holds)

    def one_level_up(self, right: str, ending: str) -> Iterator[Stray]:
        """The agents beside the right folder. Other files belong there, so only one with a name or a mode counts."""
        place = paths.parent(right.rstrip("/"))
        for name, kind in self.files.entries(f"{self.root}/{place}").items():
            if kind == FILE and name.endswith(ending) and not name.partition(".")[0].isupper():
                why, holds = f"{self.host.title} reads no agent in `{place}/` itself", _NAMES_AGENT + DESCRIBES_AGENT
                yield Stray(f"{self.root}/{place}/{name}", self, "agent", why, f"move it to `{right}`", holds)

    def misplaced(self, right: str, *wrong: str) -> Iterator[Stray]:
        """The agents in folders that people mistake for the right one."""
        for place in wrong:
            for path in self.below(f"{self.root}/{place}".rstrip("/")):
                if path.endswith((".md", ".toml")) and not is_readme(path):
                    why = f"{self.host.title} does not read `{place}`"
                    yield Stray(path, self, "agent", why, f"move it to `{right}`", DESCRIBES_AGENT)
