"""The questions that the procedure puts to a call, answered for every tool but Bash."""

from collections.abc import Iterator

from agentlint.claude import facts
from agentlint.claude.permissions import patterns
from agentlint.claude.permissions.paths import is_memory, path_rules, protected_part
from agentlint.claude.permissions.policy import Call, Decision, Effect, PermissionEntry, PermissionState
from agentlint.finding import code


class Request:
    """A call under a policy. Each question's answer is a reason, or None."""

    def __init__(self, call: Call, policy: PermissionState) -> None:
        self.call = call
        self.policy = policy

    def rules_for(self, tool: str, effect: Effect) -> list[PermissionEntry]:
        return [one for one in self.policy.entries if one.effect == effect and patterns.names_tool(one.rule, tool)]

    def matches(self, effect: Effect) -> Iterator[PermissionEntry]:
        """The rules of one list that speak of the call, or of a part of it."""
        parameters = {} if effect == "allow" else self.call.parameters
        for entry in self.rules_for(self.call.tool, effect):
            name, value = entry.rule.parameter or ("", "")
            by_parameter = name in parameters and patterns.matches_stars(value.split("*"), parameters[name])
            by_content = entry.rule.tool == self.call.tool and self.matches_content(entry)
            if entry.rule.is_whole_tool or by_parameter or by_content:
                yield entry

    def matches_content(self, entry: PermissionEntry) -> bool:
        pattern = entry.rule.pattern
        if self.call.tool == "WebFetch":
            return patterns.matches_host(pattern, host_of(self.call.argument))
        if self.call.tool == "Skill":
            return entry.effect != "ask" and patterns.matches_skill(pattern, self.call.parameters["skill"])
        return self.call.tool == "Agent" and entry.effect == "deny" and pattern == self.call.argument

    def blocked(self) -> str | None:
        """Why a setting denies it."""
        return None

    def critical(self) -> str | None:
        """Why it asks in every mode."""
        return None

    def protected(self) -> str | None:
        """The protected name that it writes to."""
        return None

    def changes_things(self) -> bool:
        """Whether plan mode holds it back."""
        return self.call.tool.startswith("mcp__")

    def otherwise(self) -> Decision:
        """The decision from allow rules, from what needs none, and from `acceptEdits`."""
        tool, known = self.call.tool, facts.load("permissions")
        if entry := next(self.matches("allow"), None):
            return Decision("allow", f"{entry} matches", entry)
        if tool == "WebFetch" and host_of(self.call.argument) in known["documentation_hosts"]:
            return Decision("allow", "this documentation host needs no rule")
        if tool == "Skill" and self.call.grants_tools:
            return Decision("ask", "the skill has `allowed-tools`, and no allow rule matches")
        if tool.startswith("mcp__") or tool in known["asking_tools"]:
            return Decision("ask", "no allow rule matches")
        return Decision("allow", f"{code(tool)} needs no rule")


def host_of(url: str) -> str:
    from urllib.parse import urlsplit

    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


class FileRequest(Request):
    def __init__(self, call: Call, policy: PermissionState) -> None:
        super().__init__(call, policy)
        self.path = policy.absolute(call.argument)
        self.writes = call.tool in facts.load("tools")["writing"]
        self.is_inside = policy.is_inside(self.path)

    def matches(self, effect: Effect) -> Iterator[PermissionEntry]:
        for entry in super().matches(effect):
            if effect != "allow" or entry.rule.content is None or self.is_inside:
                yield entry
        yield from path_rules(self.policy, "Edit" if self.writes else "Read", effect, self.path)
        if effect == "deny" and self.call.tool in ("Edit", "Write"):
            yield from (entry for entry in self.rules_for("Read", effect) if entry.rule.is_whole_tool)
            yield from path_rules(self.policy, "Read", effect, self.path)
        if effect == "allow" and not self.writes and not protected_part(self.path, self.policy.project):
            stronger = [
                *path_rules(self.policy, "Edit", "deny", self.path),
                *path_rules(self.policy, "Edit", "ask", self.path),
            ]
            yield from () if stronger else path_rules(self.policy, "Edit", effect, self.path)

    def blocked(self) -> str | None:
        if self.is_inside or not (self.policy.blocks_writes if self.writes else self.policy.blocks_reads):
            return None
        return f"`block{'Writes' if self.writes else 'Reads'}OutsideWorkingDirectories` is set, and the file is outside"

    def protected(self) -> str | None:
        forms = (self.path, self.policy.follow_links(self.path)) if self.writes else ()
        return next(filter(None, (protected_part(form, self.policy.project) for form in forms)), None)

    def changes_things(self) -> bool:
        return self.writes and not is_memory(self.path, self.policy.project)

    def otherwise(self) -> Decision:
        if entry := next(self.matches("allow"), None):
            return Decision("allow", f"{entry} matches", entry)
        if not self.is_inside:
            return Decision("ask", "the file is outside the working directories, and no allow rule matches")
        if not self.writes:
            return Decision("allow", "reading in the working directories needs no rule")
        if not self.changes_things():
            return Decision("allow", "an agent's memory needs no rule")
        if self.policy.mode == "acceptEdits":
            return Decision("allow", "`acceptEdits` allows edits in the working directories")
        return Decision("ask", "no allow rule matches")
