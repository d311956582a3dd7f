"""`discovery qos predict`."""

import click

from discovery.catalog import Catalog
from discovery.cli.options import index_option, json_option
from discovery.cli.output import counted, print_json, print_table, progress_bars, say
from discovery.qos.prediction.estimates import COVERAGE, clear_estimates, read_estimates

_SHOWN = 5


@click.command()
@click.option("--clear", is_flag=True, help="Remove the stored estimates instead.")
@index_option
@json_option
def predict(clear: bool, catalog: Catalog, as_json: bool) -> None:
    """Estimate QoS for unmeasured services, where their interfaces predict it."""
    snapshot = catalog.snapshot
    if clear:
        clear_estimates(catalog.folder)
        (print_json if as_json else say)({"services": []} if as_json else "No estimates remain.")
        return
    from discovery.qos.prediction import predictor

    with progress_bars() as progress:
        outcome = predictor.predict(snapshot, progress=progress)
    records, measured = snapshot.generation.services, snapshot.ratings
    estimates = read_estimates(catalog.folder, records)
    estimated = [
        (record, found)
        for row, record in enumerate(records)
        if (found := estimates.intervals(row, measured))
    ]
    if as_json:
        services = [
            {"id": r.id, "root": r.root, "source": r.source, "service": r.name, "estimates": found}
            for r, found in estimated
        ]
        print_json(
            {"measured": outcome.measured, "attributes": outcome.attributes, "services": services}
        )
        return
    say(f"Learned from {counted(outcome.measured, 'measured service')}.")
    print_table(
        ["Attribute", "Best learner", "Error / baseline's", "p", "Estimated"],
        (
            [v.attribute, v.learner, v.error_ratio, v.p_value, "yes" if v.estimated else "no"]
            for v in outcome.attributes
        ),
    )
    say()
    if not estimated:
        can_predict = any(verdict.estimated for verdict in outcome.attributes)
        cause = "no unmeasured service is of a kind that was measured"
        say(f"Nothing was estimated: {cause if can_predict else 'no learner beat the baseline'}.")
        return
    say(
        f"Stored estimates for {counted(len(estimated), 'service')}, with {COVERAGE:.0%} intervals:"
    )
    print_table(
        ["Source", *(value.label for value in estimated[0][1])],
        ([r.source, *(value.text for value in found)] for r, found in estimated[:_SHOWN]),
    )
    say("--json lists them all. Class filters use estimates only when asked to.", dim=True)
