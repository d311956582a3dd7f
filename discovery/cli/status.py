"""`discovery status`."""

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import counted, print_json, print_table, say


@click.command()
@index_option
@json_option
def status(catalog: Catalog, as_json: bool) -> None:
    """Check the index against its checksums, and show what it holds."""
    catalog.snapshot.generation.verify()
    found = catalog.status()
    if as_json:
        print_json(found)
        return
    say(
        f"{counted(found.services, 'service')}, {counted(found.operations, 'operation')}", bold=True
    )
    model = f" ({found.embedding.model})" if found.embedding.model else ""
    say(f"Index      {found.index} (format {found.format}, {found.size_bytes / 1e6:,.0f} MB)")
    say(f"Built      {found.built}")
    say(f"Embedding  {found.embedding.name}{model}")
    for title, counts in (
        ("Files", found.states),
        ("Formats", found.formats),
        ("Protocols", found.protocols),
        ("QoS", found.qos_classes),
    ):
        say(f"{title:<10} {', '.join(f'{n:,} {name}' for name, n in counts.items() if n)}")
    say()
    print_table(
        ["Source", "Services", "Operations", "Location"],
        [(s.name, s.services, s.operations, s.location) for s in found.sources],
    )
