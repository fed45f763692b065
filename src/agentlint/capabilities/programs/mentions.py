"""What a piece of code speaks of: paths, modules, tasks and the network. It is read as text, in any language."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from agentlint import paths
from agentlint.capabilities.programs.bare import REMEMBERED, Bare

_VARIABLE = r"\$\{[^{}\n]{0,200}\}|\$\w+|\{\w{0,40}\}|%\w{1,40}%"
_PACKAGE_SCRIPT = r"\b(?:npm|pnpm|yarn|bun)(?: +--?[\w-]+){0,9}(?: +run)?(?: +--?[\w-]+){0,9} +(\w[\w:.-]*)"
_RUNNER = r"""(?m)(?:^|[;&|(]|\[['"]|\b(?:if|then|exec|!) )[ \t]*(make|just|task)\b"""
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
    modules: list[str]
    """The Python modules that it imports or runs."""
    package_scripts: list[str]
    runners: list[str]
    cannot_run: list[str]
    """The languages whose files it shows no way to start or load by a path."""
    sends: bool


@lru_cache(maxsize=REMEMBERED)
def mentions_of(code: Bare) -> Mentions:
    digest = sha256(code.text.encode(errors="backslashreplace")).hexdigest()
    if code.language == "unread":
        return Mentions(digest, [], [], [], [], [], False)
    logic = code.text if code.language else ""
    cannot_run = [each for each, sign in _LOADERS.items() if not re.search(sign, re.sub(r"\A#!.*", "", code.text))]
    return Mentions(
        digest,
        _path_words(code),
        list(_modules(logic)) if code.language == "python" or "python" in logic or " -m " in logic else [],
        re.findall(_PACKAGE_SCRIPT, logic),
        re.findall(_RUNNER, logic),
        cannot_run,
        bool(code.commands & _SENDERS or re.search(_SENDING, logic)),
    )


def addresses_in(texts: Iterable[str]) -> list[str]:
    """The hosts of the URLs in some texts."""
    return sorted({host for text in texts for host in re.findall(_HOST, text)})


def sources(code: Bare, word: str) -> bool:
    """Whether it has a shell read the file that a word names."""
    pattern = rf"(?m)(?:^|[\s;&|(])(?:source|\.|sh|bash) [^\n;&|]{{0,300}}{re.escape(paths.name(word))}"
    return bool(re.search(pattern, code.text))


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
    for name in re.findall(r"\b(?:python[\d.]*|run|executable)\W{1,5}-m\W{1,5}([\w.]+)", text):
        yield f"{name}.__main__"
    for package, names in re.findall(r"(?:\bfrom +([\w.]+) +)?\bimport +([\w., *]+|\([^()]*\))", text):
        prefix = package if package.endswith(".") or not package else f"{package}."
        yield from (prefix + name for name in re.findall(r"(?:^|[,(])\s*([\w.*]+)", names))
    yield from re.findall(r"""(?:import_module|__import__|run_module)\(['"]([\w.]+)""", text)
