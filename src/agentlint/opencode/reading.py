"""Reads a header and `opencode.json` as OpenCode does."""

import re
from typing import Any

from agentlint.agent_files.header import StandardHeader
from agentlint.source import Source
from agentlint.syntax import yaml
from agentlint.syntax.json import read_utf8_json
from agentlint.syntax.jsonc import STRING, read_jsonc
from agentlint.syntax.node import Layout, Tree

SUBSTITUTION = r"\{(?:env|file):[^{}\n]++\}"
"""OpenCode replaces these in the text of its configuration, before it parses that."""
_WITH_A_COLON = r"""(?m)^([A-Za-z_]\w*)[ \t]*+:[ \t]*+(?!["'])(?=[^:\r\n]*+:)([^\r\n]++)"""


def read_config(source: Source) -> Tree:
    if not source.encoding.startswith("utf-8"):
        return read_utf8_json(source)
    if not source.text:
        return Tree(source, {}, is_json=True)
    # A substitution outside quotes may give any value. It is read as text, which still shows what it is.
    bare = f"{STRING}|//[^\n]*+|({SUBSTITUTION})"
    text = re.sub(bare, lambda match: f'"{match[0][1:-1]}"' if match[1] else match[0], source.text)
    return read_jsonc(source, text)


class OpenCodeHeader(StandardHeader):
    """Without a closing fence, the whole file is the header."""

    opener = r"---(?:[ \t]*ya?ml)?[ \t]*\r?\n"
    closer = r"(?m)^---|\Z"

    def parse(self) -> tuple[Any, Layout]:
        try:
            return yaml.parse_standard(self.text)
        except yaml.YamlError:
            return self._repaired()

    def _repaired(self) -> tuple[Any, Layout]:
        """A tab indents nothing, and a top-level value with a colon becomes a block of text. No offset moves."""
        text = re.sub(r"(?m)^\t+", lambda tabs: "\n" * len(tabs[0]), self.text)
        try:
            return yaml.parse_standard(text)
        except yaml.YamlError:
            blocks = [match for match in re.finditer(_WITH_A_COLON, text) if len(match[2]) > 1]
        opened = re.sub(_WITH_A_COLON, lambda match: match[0].removesuffix(match[2]) + "|".ljust(len(match[2])), text)
        data, layout = yaml.parse_standard(opened)
        for match in blocks:
            if isinstance(data, dict) and match[1] in data:
                data[match[1]] = f"{match[2]}\n{data[match[1]]}".strip()
                layout.offsets[match[1],] = (*match.span(1), *match.span(2))
        return data, layout
