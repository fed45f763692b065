import gc
from importlib.util import find_spec

import click

from agentlint import UserError


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # VS Code's client library adds it.
def command() -> None:
    """Run the language server, over stdio."""
    if not find_spec("pygls"):
        raise UserError(
            "the language server needs the `lsp` extra; from agentlint's checkout, run `pip install '.[lsp]'`, "
            "or with pipx `pipx inject claude-agentlint 'pygls>=3,<4'`"
        )
    from agentlint.lsp.server import serve

    gc.enable()  # Unlike the other commands, this one lasts.
    serve()
