"""Following a hook rule's fix or hint cures the fault, and widens nothing."""

import json
from pathlib import Path

import pytest

from hook_support import GUARD, in_plugin, in_settings, in_skill, on, with_script
from support import agent, loud, loud_rules, run


def hints():
    return [finding["help"] for finding in loud()]


def test_a_value_of_another_event_leads_to_that_event(project):
    project(in_settings(on("SessionStart", "init")))
    assert hints()[0].startswith("it belongs to `Setup`: use that event")
    assert not loud()[0]["fixable"]


@pytest.mark.parametrize(
    ("path", "others", "hint"),
    [
        ("kit/skills/finder/SKILL.md", in_plugin({}), "write `${CLAUDE_PLUGIN_ROOT}/skills/finder`"),
        (".claude/skills/finder/SKILL.md", {}, "outside a plugin, `${CLAUDE_PLUGIN_ROOT}` is the skill's folder"),
        (".claude/agents/finder.md", {}, "start the path with `${CLAUDE_PROJECT_DIR}`"),
    ],
)
def test_the_skill_s_folder_is_named_as_its_owner_can(project, path, others, hint):
    project(in_skill(on(handler='sh "$CLAUDE_SKILL_DIR/a.sh"'), path=path) | others)
    assert hints() == [hint]


def test_a_plugin_s_data_is_not_sent_into_the_user_s_project(project):
    hooks = on(handler='date >> "${CLAUDE_PLUGIN_DATA}/log"')
    project(in_skill(hooks, path="kit/skills/finder/SKILL.md") | in_plugin({}))
    assert hints() == ["move the hook to the plugin's hooks.json"]


def test_a_field_is_not_offered_on_an_event_that_lacks_it(project):
    project(in_settings(on("Stop", handler='black "$CLAUDE_FILE_PATH"')))
    assert hints()[0].startswith("use an event whose input has `tool_input`")


def test_the_path_that_a_hint_gives_works(project):
    project(in_plugin(on(handler="scripts/a.sh")) | {"kit/scripts/a.sh": GUARD})
    project(in_plugin(on(handler=hints()[0].split("`")[1])))
    assert loud_rules() == []


@pytest.mark.parametrize(("word", "hint"), [("allow", "leave `decision` out"), ("deny", "write `block`")])
def test_a_bad_decision_is_never_mended_into_an_approval(project, word, hint):
    project(with_script("a.sh", f"""echo '{{"decision": "{word}"}}'\n"""))
    assert hints()[0].startswith(hint)


def test_an_event_is_not_renamed_where_that_would_void_the_file(project):
    project(in_settings({"preToolUse": [{"type": "command", "command": "true"}]}))
    assert [(each["fixable"], "mend them first" in each["help"]) for each in loud()] == [(False, True)]


def test_an_exit_that_also_serves_other_failures_is_not_made_to_block(project):
    script = 'die() { echo "$1" >&2; exit 1; }\n[ -f rules ] || die "No rules yet"\ngrep -q rm && die "Blocked"\n'
    project(with_script("a.sh", script))
    assert [each["fixable"] for each in loud() if each["rule"] == "guard-exits-1"] == [False]


def test_the_fix_quotes_every_variable_that_starts_a_path(project):
    line = "cd $CLAUDE_PROJECT_DIR && ${CLAUDE_PROJECT_DIR}/a.sh"
    project(in_settings(on(handler=line)) | {"a.sh": GUARD})
    run("check", "--fix")
    [group] = json.loads(Path(".claude/settings.json").read_text())["hooks"]["PreToolUse"]
    assert group["hooks"][0]["command"] == 'cd "$CLAUDE_PROJECT_DIR" && "${CLAUDE_PROJECT_DIR}"/a.sh'
    assert loud_rules() == []


@pytest.mark.parametrize(
    "written", ["$CLAUDE_PROJECT_DIR/a.sh", "'$CLAUDE_PROJECT_DIR/a.sh'", '"$CLAUDE_PROJECT_DIR/a.sh"']
)
def test_the_fix_keeps_yaml_valid(project, written):
    header = ("hooks:", "  PreToolUse:", "    - hooks:", "        - type: command", f"          command: {written}")
    project({".claude/agents/finder.md": agent(*header), "a.sh": GUARD})
    assert loud_rules() == ["hook-unquoted-path"]
    run("check", "--fix")
    assert loud_rules() == []
    assert '"$CLAUDE_PROJECT_DIR"/a.sh' in Path(".claude/agents/finder.md").read_text().replace("\\", "")


def test_context_at_a_stop_is_not_moved_into_a_loop_unwarned(project):
    project(with_script("a.sh", """echo '{"additionalContext": "Done for today."}'\n""", "Stop", None))
    assert "makes the model go on" in hints()[0]
