"""Settings that keep instructions, a style or memory from the model. A rule imports its model once it has work."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude.settings.merged import merged_settings
from agentlint.claude.settings.settings import Settings
from agentlint.finding import Problem, code, series
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.spelling import near_miss, respelling

rule = RuleGroup("instructions")


def _denies_reading(settings: Settings) -> bool:
    denials = settings.root["permissions"]["deny"].items
    return not settings.document.scope.is_collection and any(str(item.text).startswith("Read") for item in denials)


@rule("instructions-denied", ERROR, when=_denies_reading)
def instructions_denied(settings: Settings) -> Iterator[Problem]:
    """A `Read` deny rule covers a `CLAUDE.md`, a rule or a file that they import.

    Claude Code then does not load the file, and says so only in its debug log. An allow rule does not undo it. To keep
    the model from changing such a file, deny `Edit`.
    """
    from agentlint.claude.instructions.briefing import started_in

    scope = settings.document.scope
    briefing = started_in(scope)
    lost: dict[tuple[str | int, ...], list[str]] = {}
    for step in briefing.left_out.values():
        bar = briefing.bars.against(step.path)
        denial = bar.denial if bar and bar.reason == step.reason else None
        if denial and denial.tree.source.path == settings.document.path:
            lost.setdefault(denial.pointer, []).append(code(paths.relative(step.path, scope.root)))
    for pointer, names in lost.items():
        message = f"this rule also keeps instructions from loading, so the model is not sent {series(names, limit=3)}"
        yield Problem(settings.root.at(pointer).span, message, "narrow it to the files that are secret")


@rule("instruction-exclude-flawed", ERROR, fixable=True, when=lambda settings: settings.root["claudeMdExcludes"])
def instruction_exclude_flawed(settings: Settings) -> Iterator[Problem]:
    """A pattern in `claudeMdExcludes` excludes nothing, or nearly everything.

    Patterns are matched against a file's absolute path, so they start with `**/`, and a folder needs `/**` after it.
    `!pattern` makes no exception: it excludes every file that the pattern does not match.
    """
    from agentlint.claude.instructions.flaws import flaw_in_exclude

    scope, items = settings.document.scope, settings.get("claudeMdExcludes").items
    written = {item.text for item in items}
    for item in items:
        flaw = flaw_in_exclude(item.text, scope.root, scope.files) if item.text else None
        if flaw and flaw.mended not in written:
            yield Problem(
                item.span, flaw.cause, flaw.remedy, fix=edits.set_value(item, flaw.mended) if flaw.mended else None
            )


def _chooses_style(settings: Settings) -> bool:
    return bool(settings.root["outputStyle"] and settings.get("outputStyle").text)


def _unknown_style(settings: Settings) -> tuple[bool, str | None]:
    """Whether the chosen style is none that the files show, and the one that was meant."""
    from agentlint.claude import facts
    from agentlint.claude.instructions.places import Unread, instruction_files
    from agentlint.claude.instructions.styles import built_in_style, styles_in
    from agentlint.claude.session.session import session_of
    from agentlint.project.walk import Walk

    scope, name = settings.document.scope, str(settings.get("outputStyle").text)
    in_reach = session_of(scope).scopes
    if built_in_style(name) or name in styles_in(in_reach) or scope.is_collection:
        return False, None
    walk = Walk(scope.workspace, scope.root)
    styles = styles_in([*in_reach, *(each for each in walk.scopes if each.is_plugin)])
    unread = (each for each in instruction_files(walk, scope.host) if isinstance(each, Unread))
    if name in styles or any("/output-styles/" in each.proper for each in unread):  # The misplaced file is the mistake.
        return False, None
    spellings = {other: id for id, style in styles.items() for other in (style.stem, style.name, id)}
    spellings |= {f"{id.partition(':')[0]}:{style.stem}": id for id, style in styles.items() if ":" in id}
    bare = paths.name(name).removesuffix(".md")
    spelled = respelling(bare, spellings) or near_miss(bare, spellings)
    return True, spellings[spelled] if spelled else near_miss(name, facts.load("instructions")["built_in_styles"])


@rule("output-style-misnamed", ERROR, fixable=True, when=_chooses_style)
def output_style_misnamed(settings: Settings) -> Iterator[Problem]:
    """`outputStyle` nearly names a style that exists.

    A style is chosen by its `name` in exact case, and by its file's name only if it has none. A plugin's needs the
    prefix `PLUGIN:`. For any other name Claude Code uses the default style, without a message.
    """
    if meant := _unknown_style(settings)[1]:
        node = settings.root["outputStyle"]
        message = f"no style is called {code(str(node.text))}, so the default style is used"
        yield Problem(node.span, message, f"did you mean {code(meant)}?", fix=edits.set_value(node, meant))


@rule("unfamiliar-output-style", WARNING, when=_chooses_style)
def unfamiliar_output_style(settings: Settings) -> Iterator[Problem]:
    """The shared settings choose a style that is neither built in nor in the repository.

    Whoever lacks it in their own folder gets the default style, without a message.
    """
    node, scope = settings.root["outputStyle"], settings.document.scope
    is_personal = settings.layer == "local" and scope.workspace.session_folder is None
    may_be_installed = ":" in str(node.text) and settings.root["enabledPlugins"]
    if not is_personal and not may_be_installed and _unknown_style(settings) == (True, None):
        message = f"no style here is called {code(str(node.text))}, so whoever lacks it gets the default style"
        yield Problem(node.span, message, "add it to `.claude/output-styles/`")


@rule("agent-memory-off", WARNING, when=lambda settings: settings.root["autoMemoryEnabled"].value is False)
def agent_memory_off(settings: Settings) -> Iterator[Problem]:
    """`autoMemoryEnabled: false` stands beside agents that have `memory`.

    The setting switches their memory off too, so they start without their notes.
    """
    from agentlint.claude.session.session import session_of

    scope = settings.document.scope
    switch = merged_settings(scope).value("autoMemoryEnabled")
    if not switch or switch.tree.source.path != settings.document.path:
        return
    if names := [code(id) for id, agent in session_of(scope).agents.items() if agent.field("memory")]:
        message = f"this switches agents' memory off too, so `memory` does nothing for {series(names, limit=3)}"
        yield Problem(switch.key_span, message, "remove this setting, or the agents' `memory`")
