"""Output styles: what each is called, and which one a session uses."""

from collections.abc import Sequence
from typing import NamedTuple

from agentlint.claude import facts, kinds
from agentlint.claude.layout.plugins import Plugin
from agentlint.project.document import Document
from agentlint.project.scope import Scope


class Style(NamedTuple):
    document: Document

    @property
    def stem(self) -> str:
        return self.document.name.removesuffix(".md")

    @property
    def name(self) -> str:
        """Without a plugin's prefix."""
        name = self.document.root["name"].value
        return str(name) if name and type(name) in (str, int) else self.stem

    @property
    def id(self) -> str:
        """What `outputStyle` must say."""
        scope = self.document.scope
        return f"{scope.name}:{self.name}" if isinstance(scope, Plugin) else self.name

    @property
    def is_forced(self) -> bool:
        switch = str(self.document.root["force-for-plugin"].value).strip().lower()
        return self.document.scope.is_plugin and switch in facts.load("skills")["truths"]

    @property
    def text(self) -> str:
        header = self.document.frontmatter
        return header.body.text.strip() if header else ""


def styles_in(scopes: Sequence[Scope]) -> dict[str, Style]:
    """By id. `scopes` has the nearest first, and that one wins."""
    found = (Style(document) for scope in reversed(scopes) for document in scope.of(kinds.OUTPUT_STYLE))
    return {style.id: style for style in found}


def built_in_style(name: str) -> str | None:
    known = ("default", *facts.load("instructions")["built_in_styles"])
    return next((each for each in known if each.lower() == name.lower()), None)


def style_in_use(styles: dict[str, Style], setting: str | None) -> Style | None:
    """None for the default, and for the other built-in styles."""
    return next((style for style in styles.values() if style.is_forced), None) or styles.get(setting or "default")
