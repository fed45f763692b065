import json

import click

from agentlint.cli import KINDS


@click.command()
@click.argument("kind", type=click.Choice(KINDS))
def command(kind: str) -> None:
    """Print a kind of file's JSON Schema, for an editor.

    It stands alone, and offers today's tools and models, with those that your configuration adds.
    """
    from agentlint import config, paths
    from agentlint.claude.editor import editor_schema
    from agentlint.project.document import Kind

    click.echo(json.dumps(editor_schema(Kind(kind), config.load(paths.absolute(".")).known), indent=2))
