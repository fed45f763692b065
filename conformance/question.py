"""The arguments that put a question to Claude Code, on the command line and in a fixture's `run`."""

import argparse
import json
from collections.abc import Sequence
from typing import NoReturn

from conformance import HarnessError, Json
from conformance.inside.model import MAIN

ABOUT = """Show what Claude Code does with a copy of FOLDER, as JSON.

The folder's hooks really run, inside the sandbox. A line that one appends to /tmp/marks
is reported under "marks". Pass --no-exec for a folder that you did not write."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise HarnessError(message)


def parse(arguments: Sequence[str]) -> Json:
    parser = Parser("python -m conformance probe", description=ABOUT, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("folder", metavar="FOLDER")
    add("--plugin", action="append", default=[], help="a plugin's folder, relative to FOLDER")
    add("--spawn", action="append", default=[], help="run this agent as a subagent; the calls are then its calls")
    add("--call", action="append", default=[], type=read_call, metavar="TOOL=JSON", help="a tool call; made in order")
    add("--mode", default="manual", help="the main conversation's permission mode; '' leaves it to the settings")
    add("--prompt", default=MAIN, help="the first message, such as /my-skill")
    add("--home", help="a folder to copy in as the home directory, relative to FOLDER")
    add("--no-exec", action="store_true", help="start none of the folder's hooks and MCP servers")
    add("--prompts", action="store_true", help="also report the text that is sent to the model")
    add("--debug", action="store_true", help="report the whole debug log, not only warnings and errors")
    add("--flag", action="append", default=[], help="an argument for Claude Code, as in --flag=--agent=reviewer")
    add("--cli", nargs=argparse.REMAINDER, help="run this command line in place of a conversation")
    return vars(parser.parse_args(arguments))


def call(tool: str, given: Json) -> str:
    """The argument that scripts one tool call."""
    return f"--call={tool}={json.dumps(given)}"


def read_call(text: str) -> Json:
    name, _, given = text.partition("=")
    try:
        return {"name": name, "input": json.loads(given)}
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"write TOOL=JSON, not `{text}` ({error})") from None
