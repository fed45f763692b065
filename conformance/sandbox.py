"""Runs one session under bubblewrap: no network, an empty environment, and nothing of the host but its programs."""

import json
import subprocess
from pathlib import Path

from conformance import HarnessError, Json
from conformance.programs import require

ISOLATED = ["--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--uid", "1000", "--gid", "1000"]
SYSTEM = [
    *("--ro-bind", "/usr", "/usr", "--ro-bind-try", "/etc/alternatives", "/etc/alternatives"),
    *("--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64"),
    *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
]


def run(claude: Path, project: Path, home: Path, question: Json) -> Json:
    """The session's report. It may write to `project` and `home`, which it sees as /project and /home/user."""
    mounts, command = _mount(claude)
    return enter("conformance.inside.session", command, mounts, project, home, question)


def enter(module: str, command: list[str], mounts: list[str], project: Path, home: Path, question: Json) -> Json:
    """Runs one of the suite's modules inside, which gets the program's command and reads the question."""
    arguments = [
        *(require("bwrap"), *ISOLATED, *SYSTEM),
        *("--ro-bind", str(Path(__file__).parent), "/opt/harness/conformance"),
        *("--bind", str(project), "/project", "--bind", str(home), "/home/user", "--chdir", "/opt/harness"),
        *mounts,
        *(require("/usr/bin/python3"), "-m", module, *command),
    ]
    session = subprocess.run(arguments, input=json.dumps(question), capture_output=True, text=True, check=False)
    if session.returncode:
        raise HarnessError(f"the sandbox failed: {session.stderr.strip()}")
    report: Json = json.loads(session.stdout)
    return report


def _mount(claude: Path) -> tuple[list[str], list[str]]:
    """The mounts that bring Claude Code in, and the command that starts it there."""
    if claude.suffix != ".js":
        return ["--ro-bind", str(claude), "/opt/claude"], ["/opt/claude"]
    # A release for Node needs its whole package: without `vendor/ripgrep` it finds no agents and still exits 0.
    mounts = ["--ro-bind", str(claude.parent), "/opt/claude", "--ro-bind", require("node"), "/opt/node"]
    return mounts, ["/opt/node", f"/opt/claude/{claude.name}"]
