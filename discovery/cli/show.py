"""`discovery show`."""

from collections.abc import Sequence

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import counted, print_json, say
from discovery.details import ServiceDetails
from indexer.errors import NotFoundError
from indexer.model import Message, Operation, Service
from indexer.text.summaries import first_sentences
from indexer.trees import Node, expand

# With more operations than this, fields are shown only for the one that is asked for.
_OPERATIONS_SHOWN_WHOLE = 25
_STOPS = {"repeat": "repeats", "depth": "goes deeper", "budget": "has more fields"}


@click.command()
@click.argument("service")
@click.option("--operation", metavar="NAME", help="Show one operation, with a sample request.")
@click.option("--original", is_flag=True, help="Print the description as it was indexed.")
@index_option
@json_option
def show(
    service: str, operation: str | None, original: bool, catalog: Catalog, as_json: bool
) -> None:
    """Show a service, given its id, path or name."""
    if original:
        click.echo(catalog.original(service), nl=False)
        return
    details = catalog.service(service)
    record, model = details.record, details.model
    if as_json:
        identity = {"id": record.id, "root": record.root, "source": record.source}
        rest = {name: getattr(details, name) for name in details.__struct_fields__}
        print_json({**identity, "service": record.name, "qos_class": details.qos.qos_class, **rest})
        return
    wanted = operation or (service if service in details.operation_ids else None)
    named = zip(model.operations, details.operation_ids, strict=True)
    chosen = [op for op, key in named if wanted in (None, key, op.name, op.identifier)]
    if wanted and not chosen:
        raise NotFoundError(f"{record.name} has no operation {wanted!r}.")

    _print_heading(details)
    for found in chosen:
        if len(chosen) <= _OPERATIONS_SHOWN_WHOLE:
            _print_operation(model, found, with_sample=wanted is not None)
        else:
            say(f"  {found.name}  {first_sentences(found.summary or found.documentation, 80)}")
    if len(chosen) > _OPERATIONS_SHOWN_WHOLE:
        say("Add --operation NAME to see an operation's fields.", dim=True)


def _print_heading(details: ServiceDetails) -> None:
    record = details.record
    say(record.name, bold=True)
    if record.summary:
        say(record.summary)
    traits = [record.format, *record.protocols, *record.styles]
    say(f"Id        {record.id}")
    say(f"File      {record.source} in {record.root} ({details.state})")
    say(f"Format    {', '.join(traits)}{', interface only' if record.interface_only else ''}")
    say(f"QoS       {details.qos.qos_class}")
    for value in details.qos.values:
        say(
            f"          {value.label} {value.text} ({value.origin} {value.date})".replace(" )", ")")
        )
    for reason in details.qos.held_back_by:
        say(f"          {reason}")
    for estimate in details.estimates:
        say(f"          {estimate.label}: estimated at {estimate.text}")
    for endpoint in details.model.endpoints:
        say(f"Endpoint  {endpoint.address} ({endpoint.protocol})")
    for problem in details.problems:
        say(f"Problem   {problem.message}", fg="yellow")
    say(counted(record.operations, "operation"), bold=True)


def _print_operation(service: Service, operation: Operation, *, with_sample: bool) -> None:
    say()
    say(operation.name + (" (deprecated)" if operation.deprecated else ""), bold=True)
    if text := f"{operation.summary} {operation.documentation}".strip():
        say(f"  {first_sentences(text, 400)}")
    _print_message(service, "input", operation.input)
    _print_message(service, "output", operation.output)
    if operation.faults:
        say(f"  faults: {', '.join(fault.name for fault in operation.faults)}")
    if with_sample:
        from discovery.samples import sample_request

        if sample := sample_request(service, operation):
            say(f"\n{sample.title}", bold=True)
            for line in sample.text.splitlines():
                say(line)


def _print_message(service: Service, role: str, message: Message | None) -> None:
    if message is None or not (message.known and message.fields):
        say(f"  {role}: {'unknown' if message and not message.known else 'none'}")
        return
    say(f"  {role}:")
    _print_nodes(expand(service.types, message, max_fields=60), depth=2)


def _print_nodes(nodes: Sequence[Node], *, depth: int) -> None:
    for node in nodes:
        kind = (node.type.name or node.type.primitive) + ("[]" if node.field.repeated else "")
        name = node.field.name + ("" if node.field.required else "?")
        stop = f"  … {_STOPS[node.stopped]}" if node.stopped else ""
        say(f"{'  ' * depth}{name}{': ' + kind if kind else ''}{stop}")
        _print_nodes(node.children, depth=depth + 1)
