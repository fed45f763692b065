"""Forms of each fault in a manifest or a marketplace, beyond the one in its rule's fixture."""

import pytest

from agentlint.claude.plugins.dependencies import is_outside
from support import agent, rules

OPTION = {"type": "string", "title": "Depth", "description": "How far to look."}
SERVER = {"command": "marksman", "extensionToLanguage": {".md": "markdown"}}
MONITOR = {"name": "log", "command": "tail log", "description": "The log."}
FILES = {"agents/finder.md": agent(), "commands/tag.md": "---\ndescription: Tags a release.\n---\nTag it.\n"}


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"name": "release kit"}, "invalid-manifest"),
        ({"name": "kit\n"}, "invalid-manifest"),
        ({"version": None}, "invalid-manifest"),
        ({"defaultEnabled": "true"}, "invalid-manifest"),
        ({"settings": "./settings.json"}, "invalid-manifest"),
        ({"dependencies": {"base": "^1.0.0"}}, "invalid-manifest"),
        ({"dependencies": ["base@~1.0"]}, "invalid-manifest"),
        ({"dependencies": ["base@tools@1.0.0"]}, "invalid-manifest"),
        ({"dependencies": ["@team/base"]}, "invalid-manifest"),
        ({"dependencies": [{"name": "base@tools"}]}, "invalid-manifest"),
        ({"dependencies": [{"name": "base", "marketplace": ""}]}, "invalid-manifest"),
        ({"dependencies": ["base@1.0.0"]}, "dependency-not-listed"),
        ({"dependencies": ["base@latest"]}, "dependency-not-listed"),
        ({"dependencies": ["base@^1 || ^2", "core@2team@^1", {"name": "docs", "version": "~1.0"}]}, None),
        ({"channels": ["chat"]}, "invalid-manifest"),
        ({"userConfig": {"depth": OPTION | {"secret": True}}}, "invalid-manifest"),
        ({"userConfig": {"depth": OPTION | {"type": "integer"}}}, "invalid-manifest"),
        ({"userConfig": {"depth": OPTION | {"type": "number", "options": ["1"]}}}, "invalid-option-choices"),
        ({"userConfig": {"depth": OPTION | {"options": ["near"]}}}, "invalid-option-choices"),
        ({"userConfig": {"depth": OPTION | {"options": ["near", "Near"], "required": True}}}, "invalid-option-choices"),
        ({"userConfig": {"depth": OPTION | {"options": ["near", "遠い"], "required": True}}}, None),
        ({"userConfig": {"depth": OPTION | {"options": [], "required": True}}}, "invalid-manifest"),
        ({"userConfig": {"depth": OPTION | {"options": ["near "], "required": True}}}, "invalid-manifest"),
        ({"userConfig": {"ports": OPTION | {"multiple": True, "default": [80]}}}, "invalid-manifest"),
        ({"channels": [{"server": "chat", "description": "Chat."}]}, "invalid-manifest"),
        ({"channels": [{"server": "a", "userConfig": {"b": OPTION | {"options": ["c"]}}}]}, "invalid-option-choices"),
        ({"commands": {"tag": {"source": "./commands/tag.md", "content": "Tag it."}}}, "invalid-manifest"),
        ({"commands": {"tag": {"source": "./commands/tag.md", "content": ""}}}, None),
        ({"experimental": {"monitors": [MONITOR | {"interval": 5}]}}, "invalid-manifest"),
        ({"experimental": {"monitors": "./commands"}}, "invalid-component-path"),
        ({"lspServers": {"md": SERVER | {"startupTimeout": 0}}}, "invalid-manifest"),
        ({"lspServers": {"md": SERVER | {"command": "marksman server"}}}, "invalid-manifest"),
        ({"lspServers": {"md": SERVER | {"extensionToLanguage": {"md": "markdown"}}}}, "invalid-manifest"),
        ({"lspServers": {"lspServers": {"md": SERVER}}}, "invalid-manifest"),
        ({"experimental": {"monitors": [{"name": "log", "command": "tail log"}]}}, "invalid-manifest"),
        ({"skills": None}, "invalid-manifest"),
        ({"commands": "commands/"}, "invalid-component-path"),
        ({"commands": ".\\commands"}, "invalid-component-path"),
        ({"skills": ""}, "invalid-component-path"),
        ({"mcpServers": "./servers.yaml"}, "invalid-component-path"),
        ({"commands": "./commands\\tag.md"}, "component-path-outside"),
        ({"commands": "./Commands/"}, "component-not-found"),
        ({"commands": {"tag": {"source": "./tag.md"}}}, "component-not-found"),
        ({"commands": "./agents/../commands/"}, None),
        ({"skills": "./agents"}, "no-skill-at-path"),
        ({"agents": []}, "default-folder-dropped"),
        ({"Skills": "./more"}, "misspelled-manifest-key"),
        ({"homepage": "example.com"}, "manifest-field-dropped"),
        ({"author": {"email": "team@example.com"}}, "manifest-field-dropped"),
        ({"licence": "MIT", "version": "latest", "experimental": 1}, None),
    ],
)
def test_a_manifest(project, fields, rule):
    project(FILES | {".claude-plugin/plugin.json": {"name": "kit"} | fields})
    assert rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("top", "entry", "rule"),
    [
        ({"owner": "Platform team"}, {}, "invalid-marketplace"),
        ({"owner": {"name": "Platform team", "email": None}}, {}, "invalid-marketplace"),
        ({}, {"author": {"name": "Platform team", "url": None}}, "invalid-marketplace-entry"),
        ({"name": "team tools"}, {}, "invalid-marketplace"),
        ({"name": "Official_Claude"}, {}, "reserved-marketplace-name"),
        ({"name": "inline"}, {}, "reserved-marketplace-name"),
        ({"name": "claude-plugins-official", "owner": {"name": "Anthropic"}}, {}, None),
        ({"name": "claude-code-plugins-plus"}, {}, None),
        ({"pluginRoot": "./plugins"}, {"source": "kit"}, "invalid-plugin-source"),
        ({"metadata": {"pluginRoot": "plugins"}}, {"source": "kit"}, None),
        ({}, {"source": "example/kit"}, "invalid-plugin-source"),
        ({}, {"source": "./plugins/../plugins/kit"}, "invalid-plugin-source"),
        ({}, {"source": {"type": "github", "repo": "example/kit"}}, "invalid-marketplace-entry"),
        ({}, {"source": {"source": "git", "url": "https://example.com/kit.git"}}, "invalid-marketplace-entry"),
        ({}, {"source": {"source": "git-subdir", "url": "example/kit"}}, "invalid-marketplace-entry"),
        ({}, {"source": {"source": "archive", "url": "http://example.com/kit.zip"}}, "invalid-marketplace-entry"),
        ({}, {"source": {"source": "github", "repo": "example/kit", "path": "kit"}}, "source-key-ignored"),
        ({}, {"author": "Platform team"}, "invalid-marketplace-entry"),
        ({}, {"commands": ["./plugins/kit/commands"]}, "component-not-found"),
        ({}, {"agents": ["./agents"]}, "invalid-component-path"),
        ({}, {"dependencies": ["base@elsewhere"]}, None),
        ({}, {"dependencies": ["base@tools"]}, "dependency-not-listed"),
        ({}, {"dependencies": ["base@tools@^1"]}, "dependency-not-listed"),
        ({}, {"dependencies": ["base@1.0.0"]}, "dependency-not-listed"),
        ({}, {"dependencies": ["team/base"]}, "invalid-marketplace-entry"),
        ({}, {"strict": False}, None),
    ],
)
def test_a_marketplace(project, top, entry, rule):
    entries = [{"name": "kit", "source": "./plugins/kit"} | entry]
    catalog = {"name": "tools", "owner": {"name": "Platform team"}, "plugins": entries} | top
    project({f"plugins/kit/{path}": text for path, text in FILES.items()})
    project({".claude-plugin/marketplace.json": catalog, "plugins/kit/.claude-plugin/plugin.json": {"name": "kit"}})
    assert rules() == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("host", "fields", "rule"),
    [
        (".agents", {"interface": {"displayName": "Kit"}}, "invalid-enact-manifest"),
        (".agents", {"author": "Platform team"}, "invalid-enact-manifest"),
        (".agents", {"apps": "./.app.json"}, "host-path-not-found"),
        (".agents", {"hooks": "./commands"}, "host-path-not-found"),
        (
            ".agents",
            {"interface": {"displayName": "K", "shortDescription": "k", "logo": "./logo.png"}},
            "host-path-not-found",
        ),
        (".agents", {"commands": "commands", "unknown": 1}, None),
        (".codex-plugin", {"keywords": "search"}, "invalid-codex-manifest"),
        (".codex-plugin", {"interface": {"websiteUrl": 1}}, "invalid-codex-manifest"),
        (".codex-plugin", {"interface": {"defaultPrompt": ["p" * 129]}}, "codex-field-dropped"),
        (".codex-plugin", {"skills": "./"}, "codex-path-discarded"),
        (".codex-plugin", {"skills": "./skills/", "author": "Platform team"}, None),
    ],
)
def test_another_hosts_manifest(project, host, fields, rule):
    project(FILES | {f"{host}/plugin.json": {"name": "kit"} | fields})
    assert rules("--ignore", "file-not-read") == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("version", "inside", "outside"),
    [
        (
            "1.4.0",
            ["^1.0.0", ">=1.2", "1", "1.x", "~1.4", "1.4.0", "1 || 2"],
            ["^2.0.0", "~1.3", "1.3.0", "^1.5", ">=2"],
        ),
        ("0.4.0", ["^0.4", "^0"], ["^0.3", "^0.4.1"]),
    ],
)
def test_version_ranges(version, inside, outside):
    assert [wanted for wanted in inside + outside if is_outside(version, wanted)] == outside
