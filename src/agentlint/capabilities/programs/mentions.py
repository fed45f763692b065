"""What a piece of code speaks of: paths, modules, tasks and the network. It is read as text, in any language."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities.programs.bare import REMEMBERED, Bare
from agentlint.capabilities.programs.tasks import ANY_TASK

_VARIABLE = r"\$\{[^{}\n]{0,200}\}|\$\w+|\{\w{0,40}\}|%\w{1,40}%"
# The names of some runners are common words, which count only where a command starts.
_TASK = (
    r"(?m)(?:\b(?=npm|pnpm|yarn|bun|uv|poetry|pdm|cargo)"
    r"|(?:^|[;&|(\[{=`]|=\S{1,99} |\b(?:if|then|do|exec|timeout \w+) |! )[ \t@]*+)"
    r"(npm|pnpm|yarn|bun|uvx?|poetry|pdm|cargo|make|just|task)(?=[ \t\])]|$)(?=([^\n;&|]{0,200}))"
)
_LISTING = (
    r"\b(?:listdir|scandir|iterdir|r?glob|readdir(?:Sync)?|iter_modules)\(|\brun-parts\b|\bfind .{0,300}(?:-exec|\|)"
)
_APPENDING = r""">>|\btee -a\b|['"]a[b+]?['"]|\bappend(?:File|_)"""
_RUNNING_A_VARIABLE = (
    r"(?m)(?:^|[;&|(]|\b(?:do|then|if|exec) )[ \t]*+(?:(?:source|\.|bash|sh|python3?|node) +)?"
    r""""?\$\{?\w+\}?"?(?=[\s;]|$)|\b(?:bash|sh|source) [^\s;]{0,200}/[\w-]*\$"""
)
_READING = (
    r"(?i:open|read\w*|load\w*|path|join|resolve)\(|\b(?:cat|jq|yq)\b|\bgrep\b.* -\w*f\b|< *\S|^\s*[\w ]+= *[^\s\[({=]"
)
_SETTINGS_OPTION = r"""(?:--(?:config|env-file|rules|policy)[\w-]*| -c|\bcompose\W{1,4}-f)["'= ]{1,4}\S*?"""
_LOADERS = {
    "python": r"\bpython|sys\.executable|\buvx?\b|\bexec\(|runpy|spec_from_file|SourceFileLoader|\bpytest\b",
    "javascript": (
        r"(?<!\.)\b(?:node|tsx|bun|deno|npx)\b(?![:.])|execPath"
        r"""|\b(?:fork|eval|(?:require|import)(?!\(['"]))\("""
    ),
}
_SENDERS = frozenset({"curl", "wget", "nc", "ncat", "socat", "ssh", "scp", "sftp", "rsync", "ftp", "mail", "http"})
_SENDING = (
    r"\b(?:import|from) +(?:requests|httpx|aiohttp|urllib3?|socket|smtplib|http\.client|openai|anthropic)\b(?!\.parse)"
    r"""|\bfetch\(|(?:require\(|from )['"](?:node:)?(?:https?|net|axios|ws)['"]"""
    r"|Net::HTTP|Invoke-(?:WebRequest|RestMethod)|/dev/tcp/"
    r"""|(?:run|call|Popen|system|exec|spawn)\w{0,9}\(\[?f?['"`](?:curl|wget)\b"""
)
_HOST = r"""\b(?:http|ws)s?://(?:[^\s"']{0,300}@)?([\w.-]{0,250}\w)(?=[:/?\s"'`)\\]|$)"""


class Mentions(NamedTuple):
    digest: str
    words: list[str]
    """Each word that may be a path. A variable in it is `*`, and one at its start is `.`."""
    shown: set[str]
    """Those among them that stand only in commands that print."""
    modules: list[str]
    """The Python modules that it imports or runs. One that ends in a dot is any in that package."""
    tasks: list[tuple[str, tuple[str, ...]]]
    """Each task runner that it starts, with the words that follow."""
    cannot_run: list[str]
    """The languages whose files it shows no way to start or load by a path."""
    sends: bool
    runs_variables: bool = False
    """In shell, whether it runs a file whose name is in a variable."""


@lru_cache(maxsize=REMEMBERED)
def mentions_of(code: Bare) -> Mentions:
    digest = sha256(code.text.encode(errors="backslashreplace")).hexdigest()
    if code.language == "unread":
        return Mentions(digest, [], set(), [], [], [], False)
    logic = code.text if code.language else ""
    cannot_run = [each for each, sign in _LOADERS.items() if not re.search(sign, re.sub(r"\A#!.*", "", code.text))]
    words = _path_words(code)
    working = code._replace(text=code.working_text or code.text)
    return Mentions(
        digest,
        words,
        set(words).difference(_path_words(working)) if working.text != code.text else set(),
        list(_modules(logic)) if code.language == "python" or "python" in logic or "-m" in logic else [],
        list(dict.fromkeys(_tasks(working.text if logic else ""))),
        cannot_run,
        bool(code.commands & _SENDERS or re.search(_SENDING, logic)),
        code.language == "shell" and bool(re.search(_RUNNING_A_VARIABLE, logic)),
    )


def addresses_in(texts: Iterable[str]) -> list[str]:
    """The hosts of the URLs in some texts."""
    return sorted({host for text in texts for host in re.findall(_HOST, text)})


def sources(code: Bare, word: str) -> bool:
    """Whether it has a shell read the file that a word names."""
    pattern = rf"(?m)(?:^|[\s;&|(])(?:source|\.|sh|bash) [^\n;&|]{{0,300}}{re.escape(paths.name(word))}"
    return bool(re.search(pattern, code.text))


def reads(code: Bare, word: str) -> bool:
    """Whether a line that names a file opens it or keeps its name, as opposed to comparing a path with it."""
    return any(re.search(_READING, line[:500]) for line in code.text.split("\n") if paths.name(word) in line)


def appends(code: Bare, word: str) -> bool:
    """Whether it adds to the file that a word names, there or through a variable."""
    return _is_used_in(code, re.escape(paths.name(word)), _APPENDING)


def lists(code: Bare, folder: str) -> bool:
    """Whether it goes through the files of a folder with that name, or through a variable that is set to it."""
    return _is_used_in(code, re.escape(paths.name(folder)), _LISTING)


def _is_used_in(code: Bare, name: str, use: str) -> bool:
    """Whether a line that matches `use` holds the name, or a variable that is set to it. Both are patterns."""
    if not (code.language and re.search(use, code.text)):
        return False
    lines = code.text.split("\n")
    settings = (re.search(r"\b(\w+) *=", line[:200]) for line in lines if re.search(rf"\b{name}/?(?:['\"]|$)", line))
    names = "|".join([name, *(setting[1] for setting in settings if setting)])
    return any(re.search(use, line) and re.search(rf"\b(?:{names})\b", line) for line in lines)


def is_configured_by(code: Bare, word: str) -> bool:
    """Whether it gives a program the file as its settings."""
    return bool(re.search(_SETTINGS_OPTION + re.escape(paths.name(word)), code.text))


def _tasks(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A command may be quoted word by word, or be a list of strings."""
    for runner, rest in re.findall(_TASK, re.sub(r"""["',]""", " ", text.replace("$(MAKE)", "make"))):
        words = re.findall(r"\w[\w:.-]*", rest)
        yield runner, (*words, ANY_TASK) if re.search(r"\s\$(?!\S*/)", rest) else tuple(words)


def _path_words(code: Bare) -> list[str]:
    text = code.text if code.language == "python" else code.text.encode("latin-1", "replace").decode(errors="replace")
    plain = re.sub(_VARIABLE, "*", text.replace('"', "") if code.language == "shell" else text)
    words = re.findall(r"[\w.@+*/-]{1,300}", re.sub(r"\\{1,2}(?=\w{2})", "/", plain))
    spaced = re.findall(r"""["']([\w./*-]++(?: [\w./-]++){1,4})["']""", re.sub(_VARIABLE, "*", text))
    # As in `join(__dirname, "lib", "rules")` and `root / "tools" / "lib"`.
    runs = re.findall(r"""(?:__dirname|['"][\w.-]++['"])(?: ?[,/] ?['"][\w./-]++['"]){1,9}+""", text)
    joined = ["/".join([".", *re.findall(r"""['"]([\w./-]+)['"]""", run)]) for run in runs]
    found = dict.fromkeys((*words, *spaced, *joined))
    return [re.sub(r"^\*+(?=/)", ".", word) for word in found if word.strip("/*")]


def _modules(text: str) -> Iterator[str]:
    for name in re.findall(r"\b(?:python[\d.]*|run|executable)(?:\W{1,5}-[\w-]+){0,5}?\W{1,5}-m\W{1,5}([\w.]+)", text):
        yield f"{name}.__main__"
    for package, names in re.findall(r"(?:\bfrom +([\w.]+) +)?\bimport +([\w., *]+|\([^()]*\))", text):
        prefix = package if package.endswith(".") or not package else f"{package}."
        yield from (prefix + name for name in re.findall(r"(?:^|[,(])\s*([\w.*]+)", names))
    yield from re.findall(r"""(?:import_module|__import__|run_module)\(f?['"]([\w.]+)""", text)
