"""An open file, and the way between its offsets and the editor's positions."""

from bisect import bisect_left

from lsprotocol import types
from pygls.workspace import PositionCodec

from agentlint.finding import Finding
from agentlint.source import Source


class Buffer:
    """pygls breaks lines where editors do not, so the line table is ours. Only the unit of a column is the client's."""

    def __init__(self, uri: str, path: str, text: str, version: int, codec: PositionCodec) -> None:
        self.uri = uri
        self.version = version
        self.source = Source(path, text.encode(errors="replace"))
        self.findings: list[Finding] = []
        self._units = codec.client_num_units
        self._mark = self._units("\ufeff") if text.startswith("\ufeff") else 0

    def position(self, line: int, column: int) -> types.Position:
        before = self.source.line(line).text[: column - 1]
        units = len(before) if before.isascii() else self._units(before)
        return types.Position(line - 1, units + (self._mark if line == 1 else 0))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(*self.source.position(start)), self.position(*self.source.position(end)))

    def offset(self, position: types.Position) -> int:
        line = self.source.line(position.line + 1)
        text, wanted = line.text, position.character - (0 if position.line else self._mark)
        return line.start + bisect_left(range(len(text)), wanted, key=lambda length: self._units(text[:length]))
