"""Deciding which descriptions must be parsed again, and parsing them."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from indexer.build.files import FileTable
from indexer.build.progress import Progress
from indexer.build.tasks import parse_bundles
from indexer.build.workers import Workers, in_batches
from indexer.formats import link
from indexer.formats.contract import Bundle, Outline, Plan
from indexer.limits import Limits
from indexer.model import State
from indexer.store.records import FileRecord, digest

# Compressed bytes per task: a tenth of a second or so of parsing.
_BATCH_BYTES = 100_000

Files = dict[str, FileRecord]


def plan_files(files: Files) -> dict[str, Plan]:
    """Settle every file that needs no parsing, in place, and return the plans of the rest."""
    plans = _link(files)
    described = {p: plan for p, plan in plans.items() if plan.state is None and files[p].listed}
    reached = {entry.target for plan in described.values() for entry in plan.links}
    outdated = {}
    for path, plan in plans.items():
        file = files[path]
        if path in described:
            uses = tuple(sorted({entry.target for entry in plan.links} - {path}))
            digests = [files[used].digest for used in (path, *uses)]
            recipe = digest(msgspec.msgpack.encode((plan, digests)))
            if recipe != file.recipe:
                files[path] = replace(file, recipe=recipe, uses=uses)
                outdated[path] = plan
        else:
            state = "support" if path in reached else plan.state if file.listed else None
            files[path] = _settled(file, state or "skipped", plan)
    return outdated


def _settled(file: FileRecord, state: State, plan: Plan) -> FileRecord:
    outline = file.outline
    if state == "skipped" and outline and outline.kind == "data":
        outline = Outline("data")  # A stray file's references may hold secrets.
    return FileRecord(
        file.stamp, file.digest, file.listed, outline, state=state, problems=plan.problems
    )


def _link(files: Files) -> dict[str, Plan]:
    outlines = {path: file.outline for path, file in files.items() if file.outline}
    plans = link(outlines)
    # A file that the user named is not demoted to support by one that merely lies beside it.
    demoting = {
        path
        for path, plan in plans.items()
        if not files[path].listed and any(files[found.target].listed for found in plan.links)
    }
    if not demoting:
        return plans
    return plans | link({path: found for path, found in outlines.items() if path not in demoting})


def parse_files(
    sources: Mapping[str, Files],
    outdated: Mapping[str, Mapping[str, Plan]],
    table: FileTable,
    workers: Workers,
    limits: Limits,
    progress: Progress,
) -> int:
    """Store the services of the outdated files, record their outcomes and return their count."""

    def bundles() -> Iterator[tuple[str, Bundle]]:
        for root, plans in outdated.items():
            files = sources[root]
            for path, plan in plans.items():
                file = files[path]
                assert file.outline is not None
                contents = {
                    used: table.packed_content(files[used].digest) or b""
                    for used in (path, *file.uses)
                }
                yield root, Bundle(path, file.outline, plan, contents)

    total, done = sum(map(len, outdated.values())), 0
    batches = in_batches(bundles(), lambda b: sum(map(len, b[1].contents.values())), _BATCH_BYTES)
    for parsed in workers.run(parse_bundles, limits, batches):
        for root, path, outcome, services in parsed:
            table.put_services(root, path, services)
            sources[root][path] = replace(
                sources[root][path],
                state=outcome.state,
                problems=outcome.problems,
                operations=sum(service.record.operations for service in services),
            )
        done += len(parsed)
        progress("Parsing descriptions", done, total)
    return total
