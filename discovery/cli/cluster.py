"""`discovery cluster`."""

from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import asdict

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import counted, print_json, print_table, progress_bars, say
from discovery.clustering.method import ALGORITHMS, BAG_WORDS, SIMILARITIES, Method
from indexer.embeddings import EMBEDDINGS

_METHOD_OPTIONS = (
    click.option(
        "--embedding",
        type=click.Choice(list(EMBEDDINGS)),
        help="How services become vectors.  [default: the index's]",
    ),
    click.option(
        "--vectors",
        metavar="NAME_OR_FILE",
        help="Pre-trained word vectors: a file, or a name for gensim to download.",
    ),
    click.option("--similarity", type=click.Choice(SIMILARITIES), help="[default: cosine]"),
    click.option(
        "--algorithm", type=click.Choice(ALGORITHMS), help="[default: auto; with --k, kmeans]"
    ),
    click.option(
        "--k",
        metavar="N",
        type=click.IntRange(min=1),
        help="The number of clusters for hac and kmeans, or the most for X-means.",
    ),
    click.option(
        "--words",
        metavar="N",
        type=click.IntRange(min=1),
        help=f"The most words in a service's bag.  [default: {BAG_WORDS}]",
    ),
    click.option("--seed", metavar="N", type=click.IntRange(min=0), help="[default: 0]"),
)


def method_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds an option for each field of `Method`. Pass them to `chosen_method`."""
    for option in reversed(_METHOD_OPTIONS):
        command = option(command)
    return command


def chosen_method(choices: dict[str, Any]) -> Method | None:
    given = {name: value for name, value in choices.items() if value is not None}
    return Method(**given) if given else None


@click.command()
@method_options
@click.option("--save", is_flag=True, help="Store these clusters, for search and the web pages.")
@click.option("--stored", is_flag=True, help="Show the stored clusters, and compute nothing.")
@index_option
@json_option
def cluster(catalog: Catalog, save: bool, stored: bool, as_json: bool, **choices: Any) -> None:
    """Group the services by what they do. Without --save, nothing is changed."""
    method = chosen_method(choices)
    if stored and (method or save):
        raise click.UsageError("--stored shows what the index holds, and takes no other choices.")
    with progress_bars() as progress:
        clusters = catalog.clusters
        found = (
            clusters.stored() if stored else clusters.compute(method, save=save, progress=progress)
        )
    if found.unknown:
        names = ", ".join(service.source for service in found.unknown[:5])
        say(
            f"Set apart in a cluster of their own, as this method knows none of their words: "
            f"{counted(len(found.unknown), 'service')}, such as {names}",
            err=True,
        )
    members = {group.id: found.services(group) for group in found.clusters}
    if as_json:
        listed = [
            {
                **asdict(group),
                "members": [service.source for service in members[group.id]],
                "services": [service.id for service in members[group.id]],
            }
            for group in found.clusters
        ]
        unknown = [service.source for service in found.unknown]
        print_json({"method": found.method, "saved": save, "clusters": listed, "unknown": unknown})
        return
    names_by_id = {service.id: service.name for group in members.values() for service in group}
    print_table(
        ["Id", "Services", "Label", "Representative"],
        [(c.id, c.size, c.label, names_by_id[c.representative]) for c in found.clusters],
    )
    say()
    state = "They are stored." if save or stored else "Add --save to store them."
    summary = f"{counted(len(found.ids), 'service')} in {counted(len(members), 'cluster')}"
    say(f"{summary} ({found.method}). {state}")
