"""Names that only a whole session can show to be wrong. Every run imports this, so it imports its model late."""

from collections.abc import Iterator

from agentlint.finding import Problem, code
from agentlint.project.document import Document
from agentlint.rules.registry import WARNING, RuleGroup

rule = RuleGroup("user")


def _has_user_flag(document: Document) -> bool:
    return document.scope.workspace.session_folder is not None


@rule("name-not-in-session", WARNING, when=_has_user_flag)
def name_not_in_session(document: Document) -> Iterator[Problem]:
    """A file names an agent, a skill or a server that no layer of the session has.

    This is judged with `--user`. Without it, the name may be in the user's own folder and is left alone.
    """
    from agentlint.claude.user.absent_names import absent_names

    for absent in absent_names(document):
        message = f"this session has no {absent.noun} {code(absent.name)}, so {absent.loss}"
        yield Problem(absent.span, message, f"add the {absent.noun}, or name one that `agentlint show --user` lists")
