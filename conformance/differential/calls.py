"""Generates a session's mode, permission rules and calls. Rules are made from the calls, so that many nearly match."""

from random import Random

from agentlint.claude.permissions import Call, Effect

MODES = ["default"] * 5 + ["acceptEdits", "acceptEdits", "dontAsk", "plan", "bypassPermissions"]
FILE_TOOLS = ["Read", "Edit", "Write"]
SERVERS = {"notes": ["search", "delete_note"], "my-db": ["get_row"]}
NAMES = ["release", "release-notes", "reviewer"]
COMMANDS = [
    *("npm test", "npm test -w app", "npm run test:unit", "npm install left-pad", "make", "make build", "pytest -x"),
    *("git push", "git push origin main", "git push --force", "git commit -m 'a; b'", "git status", "git log -3"),
    *("git -C src status", "git diff src/a.py", "ls", "ls src", "cat README.md", "cat .env", "grep -r x src", "pwd"),
    *("echo hi", "head -n 3 docs/a.md", "cat ~/notes.txt", "find . -name x", "find src -delete", "sed -n 1p src/a.py"),
    *("touch out.txt", "mkdir -p build/x", "rm out.txt", "rm -rf build", "cp src/a.py b.py", "mv a.txt b.txt"),
    *("sed -i 's/a/b/' src/a.py", "touch .git/x", "python3 run.py", "./run.sh", "docker ps", "tee out.txt"),
]
FORMS = [
    *("{} && {}", "{} || {}", "{}; {}", "{} | {}", "{}\n{}", "{} &", "({})", "echo $({})", "cd src && {}", "{} # note"),
    *("timeout 5 {}", "time {}", "nice {}", "nohup {}", "env {}", "xargs {}", "command {}", 'bash -c "{}"', "! {}"),
    *("CI=1 {}", "DEBUG=1 {}", "{} 2>&1", "{} > /dev/null", "{} > out.txt", "{} >> docs/a.md", "{} < .env", "{} $X"),
    *("if {}; then {}; fi", "for x in a b; do {}; done", " {} "),
]
FOLDERS = ["", "", "src/", "src/lib/", "docs/", "lib/src/", "secrets/", "Src/", ".vscode/", "~/", "~/notes/", "[id]/"]
FILES = ["a.py", "b.test.ts", "README.md", ".env", ".env.local", "key.pem", "my file.txt", ".npmrc"]
HOSTS = ["example.com", "www.example.com", "a.b.example.com", "example.org", "EXAMPLE.com", "example.com:8443"]


def session(random: Random, count: int) -> tuple[str, dict[Effect, list[str]], list[Call]]:
    # A few commands a session, so that a rule made from one call bears on others.
    commands = random.sample(COMMANDS, 5) if random.random() < 0.75 else []
    made: dict[object, Call] = {}
    while len(made) < count:
        call = _call(random, commands)
        made[call.argument if call.tool in FILE_TOOLS else call] = call  # A write changes what a later call finds.
    calls = list(made.values())
    sizes: dict[Effect, int] = {"allow": 12, "ask": 3, "deny": 4}
    rules = {
        effect: [_rule(random, call, commands) for call in random.choices(calls, k=random.randint(0, most))]
        for effect, most in sizes.items()
    }
    return random.choice(MODES), rules, calls


def _call(random: Random, commands: list[str]) -> Call:
    server = random.choice(list(SERVERS))
    if commands and random.random() < 0.75:
        form = random.choice(FORMS) if random.random() < 0.7 else "{}"
        return Call("Bash", form.format(*random.choices(commands, k=2)))
    kinds = [
        Call(random.choice(FILE_TOOLS), random.choice(FOLDERS) + random.choice(FILES)),
        Call("WebFetch", f"https://{random.choice(HOSTS)}/page"),
        Call("Agent", random.choice(NAMES)),
        Call("Skill", random.choice(NAMES) + random.choice(["", " now"])),
        Call(f"mcp__{server}__{random.choice(SERVERS[server])}"),
    ]
    # What keeps a session's commands from running keeps its servers from starting too.
    return random.choices(kinds, [6, 1, 1, 1, 0 if commands else 3])[0]


def _rule(random: Random, call: Call, commands: list[str]) -> str:
    tool = call.tool
    if tool.startswith("mcp__"):
        server, _, name = tool.rpartition("__")
        return random.choice([tool, server, f"{server}__*", f"{tool[:-3]}*", f"mcp__*__{name}", "mcp__*", f"{tool}(*)"])
    if random.random() < 0.06:
        return random.choice([tool, f"{tool}(*)", f"{tool}()", tool.lower(), f"{tool[:2]}*", f"{tool} (*)"])
    if tool == "Bash":
        return f"Bash({_command_pattern(random, random.choice([*commands, call.argument]))})"
    if tool in FILE_TOOLS:
        return f"{random.choice([tool, 'Read', 'Edit'])}({_path_pattern(random, call.argument)})"
    if tool == "WebFetch":
        host = random.choice([*HOSTS, "*.example.com", "example.*", "*", "*example.com", "example.com/page"])
        return f"WebFetch({random.choice(['domain:'] * 5 + [''])}{host})"
    name = random.choice(NAMES)
    content = random.choice([name, name, f"{name} *", f"{name}:*", f"{name}*", f"/{name}", f"{name}, other"])
    return f"{random.choice(['Agent', 'Task']) if tool == 'Agent' else tool}({content})"


def _command_pattern(random: Random, command: str) -> str:
    words = command.split()
    prefix = " ".join(words[: random.randint(1, len(words))])
    usual = [command, f"{prefix} *", f"{prefix}:*"]
    return random.choice([*usual, *usual, prefix, f"{prefix}*", f"{words[0]} * {words[-1]}", f"* {words[-1]}"])


def _path_pattern(random: Random, path: str) -> str:
    *folders, name = path.removeprefix("~/").split("/")
    ending = f"*.{name.rpartition('.')[2]}"
    above = "/".join(folders[: random.randint(1, 2)])
    patterns = [name, ending, f"**/{name}", f"**/{ending}", f"{name[:3]}*", "**", "/".join([*folders, name])]
    if above:
        patterns += [above, f"{above}/", f"{above}/*", f"{above}/**", f"{above}/**", f"{above}/**/{ending}"]
    anchors = ["~/", "~/", "//home/user/", ""] if path[0] == "~" else ["", "", "", "./", "/", "//project/", "!"]
    return random.choice(anchors) + random.choice(patterns)
