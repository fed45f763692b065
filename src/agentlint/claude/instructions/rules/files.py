"""Instruction files that do not arrive, or arrive with a part missing."""

import re
from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.instructions.briefing import folder_served
from agentlint.claude.instructions.chain import Chain, ChainedFile
from agentlint.claude.instructions.file import extension_of, length
from agentlint.claude.instructions.mentions import idle_mentions
from agentlint.claude.instructions.mistakes import miss_of
from agentlint.claude.instructions.places import CLAUDE_FILES
from agentlint.finding import Problem, code
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.source import Span

rule = RuleGroup("instructions")
_LONGEST_POINTER = 600
_NEVER_CUT = 40_000
_NOT_OWN_INSTRUCTIONS = r"(?:^|/)(?:docs?|vendor|third[_-]party|external|examples?|fixtures|skills|\.[^/]+)/"
"""There an `AGENTS.md` is a page about agents, or came with someone else's files."""


def _has_header(member: ChainedFile) -> bool:
    return member.file.body.start > 0


@rule("text-taken-for-header", ERROR, when=_has_header)
def text_taken_for_header(member: ChainedFile) -> Iterator[Problem]:
    """An instruction file starts with a `---` that is not meant to open frontmatter.

    Claude Code removes everything up to the next `---`, even one in a table. An imported YAML file loses its first
    document in the same way.
    """
    chain, file = member
    lost = file.header.text if file.header else ""
    has_fields = re.match(r"""(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*["']?[\w -]+["']?:""", lost)
    has_section = re.search(r"(?m)^#+ .*\n\r?\n(?![\w-]+:|#|\Z)", lost)
    # A capital starts a sentence such as `Note: ...` sooner than a key, and no key has bare text on the next line.
    has_sentences = re.match(r"(?:\s*#.*\n)*+\s*[A-Z]", lost) and re.search(r"(?m)^[\w|*][^:\n]*$", lost)
    is_yaml = extension_of(file.path) in ("yaml", "yml")
    holds_text = re.search(r"(?m)^[ \t]*[^\s#]", lost)
    if holds_text and (is_yaml or has_section or has_sentences or not has_fields) and chain.is_judged:
        last = file.source.position(file.body.start)[0]
        message = f"this `---` opens frontmatter, so the model is sent nothing before line {last}"
        yield Problem(Span(file.source, 0, 3), message, "remove the first line")


def _is_agents_md(chain: Chain) -> bool:
    return chain.root.document.name == "AGENTS.md"


@rule("agents-md-hidden", WARNING, when=_is_agents_md)
def agents_md_hidden(chain: Chain) -> Iterator[Problem]:
    """An `AGENTS.md` that is meant for Claude Code too is switched off by a `CLAUDE.md`.

    `AGENTS.md` is only a fallback. Any `CLAUDE.md` or `CLAUDE.local.md` in the working folder or above switches off all
    of them, the nested ones too, even if it only holds a link. One beside a `CLAUDE.md` with text of its own is taken
    to be for another tool.
    """
    root = chain.root
    is_off = chain.is_for_claude and not (root.is_empty or chain.is_template or chain.is_live)
    if not is_off or chain.briefing.bars.against(root.path):
        return
    places = [f"{folder_served(root.path)}/{name}" for name in CLAUDE_FILES]
    beside = [sent.file for sent in chain.briefing.sent.values() if sent.file.path in places]
    misses = (miss_of(mention, chain.library) for file in beside for mention in idle_mentions(file, chain.library))
    if any(miss and miss.meant == root.document.real_path for miss in misses):
        return  # The import is the mistake.
    shared = [file for file in beside if file.document.name != "CLAUDE.local.md"]
    switch = chain.briefing.switch or next((file.path for file in beside), None)
    if switch and not shared:
        yield from _switched_off(chain, switch)
    elif len(shared) == 1 and "AGENTS.md" in shared[0].text and len(shared[0].text) <= _LONGEST_POINTER:
        proper = code(f"@{paths.relative(root.document.real_path, shared[0].folder)}")
        message = "naming `AGENTS.md` does not import it, and this file keeps it from loading by itself"
        yield Problem(shared[0].body.find("AGENTS.md"), message, f"write {proper}")


def _switched_off(chain: Chain, switch: str) -> Iterator[Problem]:
    """It is no loss where the team keeps two sets of files, and has Claude Code read no `AGENTS.md`."""
    sent = chain.briefing.sent
    is_wanted = switch.endswith("/CLAUDE.local.md") or any(paths.name(real) == "AGENTS.md" for real in sent)
    relative = paths.relative(chain.root.path, folder_served(switch))
    has_two_sets = chain.library.files.entry(f"{folder_served(switch)}/AGENTS.md")
    is_wanted = is_wanted or not (has_two_sets or re.search(_NOT_OWN_INSTRUCTIONS, relative))
    is_announced = "/" in relative and any(relative in each.file.body.text for each in sent.values())
    if is_wanted and not is_announced:
        name = code(paths.relative(switch, chain.scope.root))
        message = f"{name} switches `AGENTS.md` files off, so this one is never sent"
        yield Problem(chain.root.source.first_line, message, "put a `CLAUDE.md` beside it that holds `@AGENTS.md`")


def _is_long(member: ChainedFile) -> bool:
    return len(member.file.source.data) > _NEVER_CUT


@rule("instructions-cut", WARNING, when=_is_long)
def instructions_cut(member: ChainedFile) -> Iterator[Problem]:
    """A nested instruction file or a scoped rule is longer than what is sent on demand.

    At the start nothing is cut. A file that arrives later is cut at 150,000 characters, or 40,000 on earlier models,
    and of a nested `AGENTS.md` above about 100,000 the model gets only a preview.
    """
    from agentlint.claude.instructions.limits import LONGEST_NESTED_AGENTS_MD, Limits
    from agentlint.claude.settings.merged import merged_settings

    chain, file = member
    sent = chain.briefing.sent.get(file.document.real_path)
    if (sent and sent.when == "start") or not chain.is_live or chain.scope.is_home:
        return
    limit = Limits(merged_settings(chain.scope)).facts["on_demand_limit"]
    if file.document.name == "AGENTS.md" and sent and not sent.importer:
        limit = min(limit, LONGEST_NESTED_AGENTS_MD)
    if (size := length(file.text)) > limit:
        message = f"a file that is sent on demand is cut above {limit:,} characters, and this one has {size:,}"
        yield Problem(Span(file.source, 0, 1), message, "split it into several files")


@rule("paths-outside-rule", WARNING, kinds=[kinds.INSTRUCTIONS], when=_has_header)
def paths_outside_rule(member: ChainedFile) -> Iterator[Problem]:
    """`paths` stands in a `CLAUDE.md` or `AGENTS.md`, or in a file that one imports.

    Only the files in `.claude/rules/` wait for a path. This one is sent whatever is touched.
    """
    chain, file = member
    if file.header and file.patterns and chain.is_judged:
        message = "`paths` counts only in a rule, so this file is sent whatever files are touched"
        yield Problem(file.header.tree.root["paths"].key_span, message, "move the file to `.claude/rules/`")
