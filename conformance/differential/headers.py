"""Generates agent files whose frontmatter is written in every way that people write it, and mistype it."""

from random import Random

WORDS = ["Reviews", "code", "use", "when", "the", "tests", "fail", "naïve", "審査", "🔍", "a", "it"]
# Each means something to YAML, to the fence rule or to the repair pass.
MARKED = [
    *("Use when:", "Context: x", "a:b", "http://x.y/z", "#12", "# note", "C#", "it's", "'", '"', '"hi"', "'hi'", "''"),
    *("[WIP]", "[a, b]", "[", "]", "{x}", "{a: b}", "{", "}", "*", "**bold**", "*.py", "&", "&word", "!", "!word", "|"),
    *(">", "%", "@me", "`x`", "-", "--", "---", "...", "?", ":", ",", "=", "<<", "~", "<example>", "</example>", "$X"),
    *(
        "\\",
        "\\n",
        "\\d",
        "C:\\Users",
        '\\"',
        "\\u00e9",
        "\\x41",
        "\t",
        " ",
        "\u00a0",
        "\u2028",
        "\x85",
        "\x07",
        "\uff1a",
    ),
]
SCALARS = [
    *(
        "",
        "~",
        "null",
        "Null",
        "true",
        "TRUE",
        "tRue",
        "yes",
        "no",
        "on",
        "12",
        "-3",
        "+4",
        "007",
        "0x1F",
        "0o7",
        "0b1",
    ),
    *(
        "1e3",
        "1.",
        ".5",
        "1.2.3",
        "1_000",
        "1:30",
        "2025-01-01",
        ".inf",
        "-.inf",
        ".nan",
        "[]",
        "{}",
        '""',
        "''",
        '" "',
    ),
    *("!!str 12", "!!int 12", "! 12", "!x y", "&a text", "*a", "*nothing"),
]
TOOLS = [
    *("Read", "Read, Grep", "Read Write", "[Read, Grep]", '["Read", "Edit"]', '"Read, Bash"', '"Read", "Grep"', "*"),
    *('"*"', "[*]", "", "[]", "Read # never Bash", "[Read] # not Bash", "Read, Bash(git:*)", "[Bash(git:*), Read]"),
    *("[Bash(git *), Read]", "Bash(a: b)", "\n  - Read\n  - Grep", "\n- Read\n- Edit", "\n\t- Read\n\t- Write"),
    *("\n  - Read\n   - Grep", "\n  - Read\n - Grep", "\n  -Read", "\n  - *", "\n  Read: true", "\n  Read,\n  Write"),
    *("[\n  Read,\n  Grep\n]", "[\nRead,\nGrep\n]", "[Read,\n  Edit,]", "[Read,, Edit]", "[Read", "Read]", "{Read}"),
    *("[\n  Read, # first\n# second\n  Edit\n  ]", ">\n  Read,\n  Write", "|\n  Read\n  Write", "[Read] Write"),
]
OTHER_LINES = [
    *("", "  ", "\t", "# comment", "  # comment", "\t# comment", "# --- section", "model: sonnet", "color: #ff0000"),
    *("hint: [a] [b]", "note: a: b", "note_2: a: b", "note:", "note:x", "note :", "note : a: b", '"note": x'),
    *(
        "<example>",
        'user: "Review it"',
        'user: "Review" it',
        "Context: a change",
        "stray text",
        "  stray text",
        "- item",
    ),
    *("anchor: &a text", "<<: {description: merged}", "base: &b {tools: Read}\n<<: *b", "...", "%YAML 1.2"),
    *("meta:\n  a: 1\n  b: [x, y]", "meta:\n  a: *", "meta:\n\ta: 1", "meta:\n  a: b: c", "meta:\n  - a: 1\n    b: 2"),
    *("meta: {a: 1, b}", "meta: {a:1}", 'meta: {"a":1}', "meta: {\n  a: 1\n}", "meta: [a: b, [c]]", "12: x", "[a]: x"),
]
OPENERS = ["--- \n", "---\n\n", "---\t\n", "\ufeff---\n", "\n---\n", " ---\n", "----\n", "--- # c\n", "---yaml\n"]
CLOSERS = ["\n---", "\n--- \n", "\n----\n", "\n  ---\n", "---\n", " ---\n", "\n...\n", "\n--\n", "\n\n\n---\n", "\n"]


def agent(random: Random, name: str) -> str:
    lines = [f"name: {name}", "description" + _rarely(random, ": ", [":  ", ":\t", " : ", ":"]) + _value(random)]
    if random.random() < 0.6:
        lines.append(f"tools: {random.choice(TOOLS)}")
    if random.random() < 0.2:
        lines.append(f"{random.choice(['summary', 'when_to_use', 'description'])}: {_value(random)}")
    lines += random.choices(OTHER_LINES, k=random.choice([0, 0, 1, 1, 2]))
    random.shuffle(lines)
    header = "\n".join(lines)
    if random.random() < 0.03:
        header = "  " + header.replace("\n", "\n  ")
    text = _rarely(random, "---\n", OPENERS) + header + _rarely(random, "\n---\n", CLOSERS) + "\nSay done.\n"
    return text.replace("\n", _rarely(random, "\n", ["\r\n"]))


def _rarely(random: Random, usual: str, others: list[str]) -> str:
    return random.choice(others) if random.random() < 0.07 else usual


def _prose(random: Random) -> str:
    words = (random.choice(MARKED if random.random() < 0.25 else WORDS) for _ in range(random.randint(1, 4)))
    return "".join(word + _rarely(random, " ", [""]) for word in words).removesuffix(" ")


def _value(random: Random) -> str:
    text = _prose(random)
    for _ in range(random.choice([0, 0, 0, 1, 2])):
        text += random.choice(["\n  ", "\n  ", "\n  ", "\n\n  ", "\n    ", "\n ", "\n", "\n\t", "\n  \t"]) + _prose(
            random
        )
    block = random.choice(["|", ">", "|-", ">-", "|+", ">+", "|2", ">1-", "| # note"])
    forms = [text, text, text, f'"{text}"', f"'{text}'", f"\n  {text}", f"{block}\n  {text}", random.choice(SCALARS)]
    return random.choice(forms) + _rarely(random, "", [" ", " # note", "# note", "\t", "\n"])
