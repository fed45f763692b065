"""The release of each program on which its rules were observed. Each comes from its makers' npm package."""

from pathlib import Path
from typing import NamedTuple

from conformance import HarnessError, install


class Package(NamedTuple):
    name: str
    pinned: str
    program: str
    """A pattern for the file to start, below `node_modules/`."""
    own_agents: str
    """Where a user's agents lie, below the home folder."""


PACKAGES = {
    "codex": Package("@openai/codex", "0.177.4", "@openai/codex-linux-*/vendor/*/bin/codex", ".codex/agents"),
    "opencode": Package("opencode-ai", "1.19.5", "opencode-linux-*/bin/opencode", ".config/opencode/agents"),
    "copilot": Package("@github/copilot", "1.0.102", "@github/copilot-linux-*/copilot", ".copilot/agents"),
    "gemini": Package("@google/gemini-cli", "0.72.0", "@google/gemini-cli/bundle/gemini.js", ".gemini/agents"),
}


class Release(NamedTuple):
    host: str
    version: str
    modules: Path
    program: Path
    """Relative to `modules`."""


def find(host: str, version: str | None = None) -> Release:
    """The pinned release unless a version or `latest` is given. It is installed if it is not in the cache."""
    package = PACKAGES[host]
    folder = install.cached(package.name, version or package.pinned, host)
    modules = folder / "node_modules"
    # The plainest name is the build for glibc and for today's processors.
    programs = sorted(modules.glob(package.program), key=lambda path: len(str(path)))
    if not programs:
        raise HarnessError(f"{folder} holds no {package.name} for Linux; remove that folder to install it again")
    return Release(host, folder.name, modules, programs[0].relative_to(modules))
