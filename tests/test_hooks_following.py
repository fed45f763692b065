"""Random programs are run for real, and each run must be one that following their steps foresaw."""

import random
import shutil
import subprocess
import sys
from itertools import count

import pytest

from agentlint.claude.hooks.code import readers

# Each form has a slot for a word, a status, the number of an unknown test, or blocks of further statements.
LANGUAGES = {
    "shell": {
        "runner": ["bash", "-c"],
        "simple": [
            "echo {word}",
            "echo {word} >&2",
            "exit {status}",
            "say {word}",
            "x=$(echo {word})",
            "(exit {status})",
        ],
        "nested": [
            "if {test}; then\n{one}\nelse\n{other}\nfi",
            "{test} && {{\n{one}\n}}",
            "{test} || {{\n{one}\n}}",
            "for i in 1; do\n{test} && break\n{one}\ndone",
            "f{n}() {{\n{test} && return {status}\n{one}\n}}\nf{n} || {{\n{other}\n}}",
            "(\n{one}\n)",
            "{{\n{one}\n}} >&2",
        ],
        "test": '[ "$T{number}" = 1 ]',
        "helper": 'say() { echo "$1" >&2; }\n',
    },
    "python": {
        "runner": [sys.executable, "-I", "-S", "-c"],
        "simple": ["print('{word}')", "print('{word}', file=sys.stderr)", "sys.exit({status})", "say('{word}')"],
        "nested": [
            "if {test}:\n{one}\nelse:\n{other}",
            "if not {test} and {test}:\n{one}",
            "for i in range(1):\n if {test}: break\n{one}",
            "def f{n}():\n if {test}: return {status}\n{one}\nif f{n}():\n{other}",
            "def g{n}():\n if {test}: return {status}\n{one}\nsys.exit(g{n}())",
            "try:\n if {test}: raise ValueError()\n{one}\nexcept ValueError:\n{other}",
        ],
        "test": "os.environ['T{number}'] == '1'",
        "helper": "import os, sys\ndef say(text): sys.stderr.write(text + '\\n')\n",
    },
    "javascript": {
        "runner": ["node", "-e"],
        "simple": ["console.log('{word}');", "console.error('{word}');", "process.exit({status});", "say('{word}');"],
        "nested": [
            "if ({test}) {{\n{one}\n}} else {{\n{other}\n}}",
            "for (const i of [1]) {{\nif ({test}) continue;\n{one}\n}}",
            "const f{n} = () => {{\nif ({test}) return {status};\n{one}\n}};\nif (f{n}()) {{\n{other}\n}}",
            "try {{\nif ({test}) throw new Error();\n{one}\n}} catch {{\n{other}\n}}",
            "switch ({test}) {{\ncase true:\n{one}\nbreak;\ndefault:\n{other}\n}}",
        ],
        "test": "(process.env.T{number} === '1')",
        "helper": "function say(text) { process.stderr.write(`${text}\\n`); }\n",
    },
}


def block(forms, chance, numbers, depth):
    statements = []
    for _ in range(chance.randint(1, 3)):
        is_nested = depth and chance.random() < 0.6
        inner = [block(forms, chance, numbers, depth - 1) if is_nested else "" for _ in range(2)]
        one, other = ("\n".join(f" {line}" for line in each.splitlines()) for each in inner)
        test, n = forms["test"].format(number=chance.randrange(3)), next(numbers)
        form = chance.choice(forms["nested" if is_nested else "simple"])
        statements.append(form.format(word=f"w{n}", n=n, status=chance.randrange(3), test=test, one=one, other=other))
    return "\n".join(statements)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", range(8))
def test_a_real_run_is_among_the_ways_that_were_followed(language, seed):
    forms, chance = LANGUAGES[language], random.Random(seed)
    runner = shutil.which(forms["runner"][0])
    if not runner or sys.platform == "win32":
        pytest.skip("no interpreter")
    text = forms["helper"] + block(forms, chance, count(), 2) + "\n"
    environment = {f"T{number}": chance.choice("01") for number in range(3)}
    done = subprocess.run([runner, *forms["runner"][1:], text], env=environment, capture_output=True, text=True)
    printed = {(word, False) for word in done.stdout.split()} | {(word, True) for word in done.stderr.split()}

    def said(prints):
        return {(each.text.strip(), each.to_stderr) for each in prints}

    endings = readers.read(text, language, None).endings
    fitting = [each for each in endings if each.statuses & {done.returncode, None}]
    assert any(said(each.certain) <= printed <= said(each.possible) for each in fitting), text
