"""Output styles whose fields do not take effect."""

from collections.abc import Iterator

from agentlint import paths
from agentlint.claude import kinds
from agentlint.claude.instructions.styles import Style
from agentlint.finding import Problem, code
from agentlint.project.document import Document
from agentlint.rules import edits
from agentlint.rules.registry import ERROR, WARNING, RuleGroup
from agentlint.spelling import near_miss
from agentlint.syntax.json import read_json
from agentlint.syntax.node import Cause

rule = RuleGroup("instructions")


def subjects(document: Document) -> Iterator[object]:
    yield Style(document)


@rule("style-field-ignored", ERROR, fixable=True)
def style_field_ignored(style: Style) -> Iterator[Problem]:
    """An output style's `force-for-plugin` is misspelled, or the header cannot be read.

    The switch is written with hyphens. Without its header a style goes by its file's name.
    """
    document = style.document
    fault = document.fault
    if fault and fault.cause in (Cause.YAML, Cause.HEADER_NOT_FIRST, Cause.HEADER_UNCLOSED, Cause.HEADER_CUT):
        yield Problem(fault.span, f"{fault.text}, so every field of the style is lost", fault.help, fix=fault.fix)
    yield from _misspelled(style, "force-for-plugin", "the style is not applied unless a user chooses it")


@rule("style-drops-coding-instructions", WARNING, fixable=True)
def style_drops_coding_instructions(style: Style) -> Iterator[Problem]:
    """An output style's `keep-coding-instructions` is misspelled.

    The models that `opus`, `sonnet` and `haiku` now name have no such instructions, so only older ones lose them.
    """
    return _misspelled(style, "keep-coding-instructions", "models that have coding instructions lose them")


def _misspelled(style: Style, switch: str, loss: str) -> Iterator[Problem]:
    root = style.document.root
    for entry in () if root[switch] else root.entries:
        if near_miss(entry.key, [switch]) and str(entry.value).lower() != "false":
            message = f"{code(entry.key)} is not a field, so {loss}"
            yield Problem(entry.key_span, message, f"write {code(switch)}", fix=edits.rename_key(entry, switch))


@rule("style-not-forced", WARNING)
def style_not_forced(style: Style) -> Iterator[Problem]:
    """A style is meant to apply by itself, and does not.

    `force-for-plugin` counts only in a plugin, and of two forced styles only one is used. A plugin's `settings.json`
    cannot choose a style.
    """
    scope, switch = style.document.scope, style.document.root["force-for-plugin"]
    if style.is_forced:
        first = next(each for each in scope.of(kinds.OUTPUT_STYLE) if Style(each).is_forced)
        if first.path != style.document.path:
            message = f"{code(first.name)} is forced too, and only one of the two is used"
            yield Problem(switch.key_span, message, "force one style only")
    elif not scope.is_plugin:
        if switch.value is True and not scope.is_collection and not _is_also_a_plugins(style.document):
            message = "`force-for-plugin` counts only in a plugin, so this style is not applied by itself"
            yield Problem(switch.key_span, message, f"set `outputStyle` to {code(style.id)} in the settings")
    elif scope.files.entry(path := f"{scope.root}/settings.json") and (settings := scope.read(path)):
        chosen = read_json(settings).root["outputStyle"]
        if chosen.text in (style.id, style.name, style.stem):
            message = "a plugin's settings cannot choose a style, so it is not applied"
            yield Problem(chosen.key_span, message, "write `force-for-plugin: true` in the style's header")


def _is_also_a_plugins(document: Document) -> bool:
    around = document.scope.workspace.context(paths.parent(document.real_path)).scopes
    plugins = (scope for scope in around if scope.is_plugin)
    return any(each.real_path == document.real_path for plugin in plugins for each in plugin.of(kinds.OUTPUT_STYLE))
