"""A team's own demands, from `[[policy]]` in the configuration. They are judged on what a file ends up with."""

from collections.abc import Iterator

from agentlint.project.document import Document
from agentlint.project.kinds import STRAY
from agentlint.syntax.node import Cause

LATE_RULES = tuple(f"{__name__}.{module}" for module in ("agents", "sources", "gaps"))
ABOUT_CONFIGURATION = ("policy-covers-nothing", "policy-not-read")
"""These are placed in the configuration, and are reported whichever files are named."""
NEVER_ACCEPTED = (*ABOUT_CONFIGURATION, "policy-not-checked")
"""These say that a policy was not applied. A baseline that hid one would hide every breach behind it."""
_UNREAD = (Cause.UNREADABLE, Cause.DANGLING_LINK, Cause.LINK_LEAVES, Cause.LIMIT)


def subjects(document: Document) -> Iterator[object]:
    workspace = document.scope.workspace
    if not workspace.config.policies or document.kind is STRAY:
        return
    from agentlint.project.governed import GovernedAgent
    from agentlint.rules.policy.agents import BoundAgent
    from agentlint.rules.policy.gaps import UnreadFile
    from agentlint.rules.policy.sources import BoundSource

    host, names = workspace.host_of(document.kind), {document.path, document.real_path}
    unread = document.fault if document.fault and document.fault.cause in _UNREAD else None
    if unread:
        names.add(f"{document.path}/")  # It may be a whole folder.
    policies = [each for each in workspace.config.policies if not each.paths or any(map(each.paths.cover, names))]
    if unread:
        concerned = [policy for policy in policies if document.kind in host.kinds_under(policy)]
        yield from (UnreadFile(unread, policy) for policy in concerned[:1])
    elif policies:
        for each in host.governed(document):
            yield (
                BoundAgent(each, document, policies) if isinstance(each, GovernedAgent) else BoundSource(each, policies)
            )
