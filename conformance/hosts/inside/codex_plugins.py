"""Installs the plugins of a folder's marketplace in Codex, and asks its app server what came of them."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conformance import Json
from conformance.hosts.inside.program import write

Start = Callable[..., "subprocess.Popen[str]"]
"""Starts Codex with these arguments, and a pipe for each of its three streams."""


def list_plugin(folder: str) -> None:
    """Codex installs only from a marketplace, so this writes one that lists the plugin under its own name."""
    try:
        name = json.loads(Path(folder, ".codex-plugin/plugin.json").read_bytes())["name"]
    except (OSError, ValueError, KeyError, TypeError):
        name = None
    source = "./" + "/".join(Path(folder).parts)
    entry = {"name": name if name and isinstance(name, str) else Path(folder).resolve().name, "source": source}
    write(Path(".agents/plugins/marketplace.json"), {"name": "probe", "plugins": [entry]})


def install(start: Start) -> Json:
    errors = []

    def run(*arguments: str) -> str:
        process = start("plugin", *arguments)
        stdout, stderr = process.communicate()
        if process.returncode:
            errors.append(stderr.strip())
        return stdout

    run("marketplace", "add", "/project")
    for plugin in json.loads(run("list", "--available", "--json") or "{}").get("available", []):
        run("add", plugin["pluginId"])
    with app_server(start) as ask:
        plugins = [
            _details(summary, ask("plugin/read", marketplacePath=marketplace["path"], pluginName=summary["name"]))
            for marketplace in ask("plugin/list").get("marketplaces", [])
            for summary in marketplace["plugins"]
        ]
    return {"plugins": plugins, "plugin_errors": errors}


def _details(summary: Json, reply: Json) -> Json:
    detail = reply.get("plugin", {})
    return {
        **{key: summary.get(key) for key in ("name", "installed", "interface")},
        **{key: detail.get(key) for key in ("hooks", "apps", "mcpServers")},
        "skills": [skill["name"] for skill in detail.get("skills", [])],
    }


@contextmanager
def app_server(start: Start) -> Iterator[Callable[..., Json]]:
    with start("app-server") as server:

        def ask(method: str, **parameters: Any) -> Json:
            assert server.stdin
            assert server.stdout
            print(json.dumps({"id": method, "method": method, "params": parameters}), file=server.stdin, flush=True)
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)
            return dict(reply.get("result", reply))

        try:
            ask("initialize", clientInfo={"name": "probe", "version": "1"})
            yield ask
        finally:
            server.terminate()
