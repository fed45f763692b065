"""The hooks of agentlint's plugin, run by a shell as Claude Code runs them."""

import json
import subprocess
from pathlib import Path

from support import posix_only, write

HOOKS = json.loads((Path(__file__).parent.parent / "plugin/hooks/hooks.json").read_text())["hooks"]

pytestmark = posix_only


def answer(event, folder):
    command = HOOKS[event][0]["hooks"][0]["command"]
    done = subprocess.run(
        ["/bin/sh", "-c", command], env={"PATH": str(folder)}, input="{}\n", capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_without_the_command_one_message_says_how_to_install_it(tmp_path):
    status, output = answer("SessionStart", tmp_path)
    assert (status, "pipx install git+" in json.loads(output)["systemMessage"]) == (0, True)
    assert answer("PostToolUse", tmp_path) == (0, "")


def test_with_the_command_it_gets_the_event_and_gives_the_answer(tmp_path):
    write(tmp_path, {"agentlint": '#!/bin/sh\nread -r event\necho "$1 $event"\nexit 1\n'})
    assert answer("SessionStart", tmp_path) == (0, "")
    assert answer("PostToolUse", tmp_path) == (1, "hook {}\n")
