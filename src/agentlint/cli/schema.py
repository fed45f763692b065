import json

import click

from agentlint.hosts import FORCEABLE, HOSTS, KINDS


@click.command()
@click.argument("kind", type=click.Choice(FORCEABLE))
def command(kind: str) -> None:
    """Print a kind of file's JSON Schema, for an editor.

    It stands alone, and offers today's tools and models, with those that your configuration adds.
    """
    from agentlint import config, paths
    from agentlint.report.schema import editor_schema

    host = next(host for host in HOSTS if KINDS[kind] in host.kinds)
    click.echo(json.dumps(editor_schema(host, KINDS[kind], config.load(paths.absolute(".")).known), indent=2))
