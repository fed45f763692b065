"""What agents, skills and commands have in common."""

import re
from abc import ABC, abstractmethod
from enum import Enum, auto
from functools import cache, cached_property

from agentlint.claude import facts
from agentlint.claude.layout.plugins import Plugin
from agentlint.keeping import Keeper
from agentlint.project.document import Document
from agentlint.schemas.validation import Violation
from agentlint.source import Span
from agentlint.spelling import near_miss
from agentlint.syntax.node import Node


class Definition(Keeper, ABC):
    """`root` holds the fields. It is a false node if the frontmatter is missing or does not parse."""

    def __init__(self, document: Document, root: Node) -> None:
        super().__init__()
        self.document = document
        self.root = root
        self.plugin = document.scope if isinstance(document.scope, Plugin) else None

    @cached_property
    @abstractmethod
    def violations(self) -> list[Violation]:
        """Against its schema, apart from `hooks` and `mcpServers`, which have models of their own."""

    @property
    def body(self) -> Span | None:
        """The prompt."""
        return self.document.frontmatter.body if self.document.frontmatter else None


class ModelName(Enum):
    WORKS = auto()
    WRONG = auto()
    UNFAMILIAR = auto()


@cache
def judge_model(name: str) -> tuple[ModelName, str | None]:
    """What a `model` value is, and for a wrong one the likely spelling. Claude Code sends any of them to the API."""
    models = facts.load("models")
    bare = name.strip().lower().removesuffix("[1m]")
    if bare in models["aliases"] or not bare or re.search(r"anthropic\.claude|^arn:|^projects/", bare):
        return ModelName.WORKS, None
    words = re.findall(r"[a-z]+|\d+", bare[:200])
    family = next((found for word in words if (found := near_miss(word, models["families"]))), None)
    if re.fullmatch(r"claude-[a-z0-9-]+(@\w+)?", name.removesuffix("[1m]")) and (not family or family in words):
        has_version = any(word.isdigit() for word in words)
        return (ModelName.WORKS, None) if has_version or not family else (ModelName.WRONG, family)
    is_plain = family and all(word == "claude" or word.isdigit() or near_miss(word, [family]) for word in words)
    if is_plain and (version := [word for word in words if word.isdigit()]):
        return ModelName.WRONG, "-".join(["claude", str(family), *version])
    if alias := (family if is_plain or " " in bare else near_miss(bare, models["aliases"])):
        return ModelName.WRONG, alias
    if " " in bare or bare in models["not_aliases"] or bare.startswith(tuple(models["foreign"])):
        return ModelName.WRONG, None
    return ModelName.UNFAMILIAR, None
