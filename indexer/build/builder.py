"""One build, from the sources that the user named to a staged generation."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from indexer.build.assembly import assemble
from indexer.build.embedding import discard_journal, embed
from indexer.build.files import FileTable
from indexer.build.parsing import Files, parse_files, plan_files
from indexer.build.progress import Progress, silent
from indexer.build.report import BuildReport, file_reports
from indexer.build.roster import Roster
from indexer.build.scanning import Scan, Scanner
from indexer.build.workers import Workers, open_workers
from indexer.embeddings import embedding_named
from indexer.errors import DiscoveryError, IndexUnavailableError
from indexer.formats.contract import Plan
from indexer.sources import open_source
from indexer.sources.contract import Source, SourceUnavailableError
from indexer.store.generation import EMBEDDING_PREFIX, Generation
from indexer.store.manifest import EmbeddingChoice, Manifest, NewerIndexError, read_manifest
from indexer.store.records import RECORDS_NAME
from indexer.store.staging import Staged, staging, writer_lock


@dataclass(frozen=True, kw_only=True)
class BuildRequest:
    """What to do. A choice left at None stays as the index remembers it."""

    sources: Sequence[str] = ()
    """Sources to add or refresh. With none, and nothing to forget, all are refreshed."""
    forget: Sequence[str] = ()
    embedding: str | None = None
    model: str | None = None
    limits: dict[str, int] | None = None
    rebuild: bool = False
    jobs: int | None = None
    scheduler: str | None = None


def build(
    folder: Path,
    request: BuildRequest,
    derive: Callable[[Staged], None],
    progress: Progress = silent,
) -> BuildReport:
    """Bring the index up to date. `derive` adds to the staged generation before it is published."""
    with writer_lock(folder):
        before, previous = _last_build(folder, rebuild=request.rebuild)
        if not (before.sources or request.sources or request.forget):
            raise DiscoveryError(
                f"The index in {folder} has no sources. Name a folder, file, archive or address: "
                "discovery index SOURCE"
            )
        manifest = replace(
            before,
            embedding=_choose_embedding(before.embedding, request),
            limits=replace(before.limits, **request.limits or {}),
            sources=dict(before.sources),
        )
        with (
            open_workers(jobs=request.jobs, scheduler=request.scheduler) as workers,
            staging(folder, manifest, previous) as staged,
        ):
            report = _Build(request, staged, workers, progress).run(derive)
        if report.changed:
            discard_journal(folder)
        return report


class _Build:
    def __init__(
        self, request: BuildRequest, staged: Staged, workers: Workers, progress: Progress
    ) -> None:
        self.request, self.staged, self.workers, self.progress = request, staged, workers, progress
        self.limits = staged.manifest.limits
        self.table = FileTable(staged.records)
        self.roster = Roster(staged.manifest.sources, self.table.of)
        self.report = BuildReport()
        before = staged.previous.manifest if staged.previous else None
        self.reread = request.rebuild or (before is not None and before.limits != self.limits)
        self.scanner = Scanner(self.table, workers, self.limits, progress, self.reread)
        self.embedding = embedding_named(staged.manifest.embedding.name)
        self.is_new_embedding = before is None or before.embedding != staged.manifest.embedding

    def run(self, derive: Callable[[Staged], None]) -> BuildReport:
        staged, report = self.staged, self.report
        if not self.embedding.LEARNS_FROM_CORPUS:
            self._save_embedding([])  # First, so that a missing model costs no wait.
        self._forget()
        self._refresh()
        if not self.roster.locations and not staged.previous:
            raise DiscoveryError(" ".join(report.unavailable))

        outcome: Generation = staged
        if report.parsed or report.removed or self.is_new_embedding or self.reread:
            self.progress("Building the word index", 0, None)
            texts = assemble(staged)
            if self.embedding.LEARNS_FROM_CORPUS:
                self._save_embedding(texts)
            report.embedded = embed(staged, texts, self.workers, self.progress)
            del texts
            derive(staged)
            report.changed = True
        elif report.changed:
            staged.keep_previous()
        elif staged.previous:
            outcome = staged.previous
        report.services = len(outcome.services)
        report.operations = sum(service.operations for service in outcome.services)
        if report.changed:
            self.progress("Publishing", 0, None)
            self.table.drop_unused_contents()
            staged.publish()
        return report

    def _forget(self) -> None:
        for name in dict.fromkeys(map(self.roster.find, self.request.forget)):
            self._replace(name, self.table.of(name), {})
            del self.roster.locations[name]
            self.report.changed = True

    def _open_sources(self) -> dict[str, tuple[Source, tuple[str, ...]]]:
        """Those to refresh, by name, each with the paths of other sources within it."""
        # A draft: a new source is kept only if it can be read.
        roster = Roster(dict(self.roster.locations), self.table.of)
        named = dict.fromkeys(self.request.sources)
        others = self.roster.locations if self.reread or not (named or self.request.forget) else ()
        sources: dict[str, Source] = {}
        for given in chain(named, (roster.locations[name] for name in others)):
            try:
                source = self._open(roster.location_meant_by(given))
                name = roster.holder_of(source)
                if name is None:
                    roster.put(name := roster.name_for(source), source.location)
                elif roster.locations[name] != source.location:
                    source = self._open(roster.locations[name])
                elif name in sources and "://" in given and given != source.location:
                    raise SourceUnavailableError(
                        f"{source.location} was given twice, differing only in what looks like a "
                        "credential. Save one of the descriptions, and index that file."
                    )
                sources.setdefault(name, source)
            except SourceUnavailableError as error:
                self.report.unavailable.append(str(error))
        return {name: (source, roster.others_within(source)) for name, source in sources.items()}

    def _open(self, location: str) -> Source:
        source = open_source(location, self.limits, exclude=[self.staged.folder])
        if Path(source.location).is_relative_to(self.staged.folder.resolve()):
            raise SourceUnavailableError(f"{source.location} is the index itself, not a source.")
        return source

    def _refresh(self) -> None:
        known: dict[str, Files] = {}
        scans: dict[str, Scan] = {}
        outdated: dict[str, dict[str, Plan]] = {}
        for name, (source, inner) in self._open_sources().items():
            known[name] = self.table.of(name)
            try:
                scans[name], outdated[name] = self._plan(source, known[name], inner)
            except SourceUnavailableError as error:
                self.report.unavailable.append(str(error))
            else:
                self.report.changed |= self.roster.locations.get(name) != source.location
                self.roster.put(name, source.location)

        report, current = self.report, {name: scan.files for name, scan in scans.items()}
        report.parsed = parse_files(
            current, outdated, self.table, self.workers, self.limits, self.progress
        )
        for name, files in current.items():
            self._replace(name, known[name], files)
            for path, problems in scans[name].stale.items():
                files[path] = replace(files[path], problems=files[path].problems + problems)
                report.unavailable.append(f"{path}: {problems[0].message}")
            report.files += file_reports((name, path, files[path]) for path in sorted(files))

    def _plan(
        self, source: Source, known: Files, inner: tuple[str, ...]
    ) -> tuple[Scan, dict[str, Plan]]:
        while True:
            scan = self.scanner.scan(source, known, inner)
            if scan.files == known:
                return scan, {}
            plans = plan_files(scan.files)
            # Bytes that nothing used were not kept. Now that something does, read them again.
            unread = {
                used
                for path in plans
                for used in (path, *scan.files[path].uses)
                if used in known and known[used].state == "skipped"
            }
            if not unread:
                return scan, plans
            known = {path: file for path, file in known.items() if path not in unread}

    def _replace(self, name: str, known: Files, files: Files) -> None:
        if files != known:
            self.table.replace(name, files)
            self.report.changed = True
            self.report.removed += sum(
                file.state in ("indexed", "partial") and not (path in files and files[path].recipe)
                for path, file in known.items()
            )

    def _save_embedding(self, texts: list[str]) -> None:
        files = kept = self.staged.previous.embedding_files if self.staged.previous else {}
        # A model that is named again may have changed under the same name.
        is_given = self.is_new_embedding or self.request.model
        if is_given or not kept or self.embedding.LEARNS_FROM_CORPUS:
            files = self.embedding.gather(self.staged.manifest.embedding.model, lambda: texts)
            self.is_new_embedding |= files != {name: bytes(held) for name, held in kept.items()}
        for name, content in files.items():
            self.staged.save_file(EMBEDDING_PREFIX + name, content)


def _last_build(folder: Path, *, rebuild: bool) -> tuple[Manifest, Generation | None]:
    manifest = None
    try:
        manifest = read_manifest(folder)
        return (manifest, Generation.open(folder).verify()) if manifest else (Manifest(), None)
    except IndexUnavailableError as error:
        if not rebuild or isinstance(error, NewerIndexError):
            raise
    if manifest is None:
        return Manifest(), None
    # If its records are sound, even a source that is out of reach keeps its services.
    with suppress(IndexUnavailableError, OSError, KeyError):
        records_alone = replace(manifest, files={RECORDS_NAME: manifest.files[RECORDS_NAME]})
        return manifest, Generation(folder, records_alone).verify()
    return manifest, None


def _choose_embedding(before: EmbeddingChoice, request: BuildRequest) -> EmbeddingChoice:
    name = request.embedding or before.name
    if request.model is None:
        return before if name == before.name else EmbeddingChoice(name)
    is_path = bool(request.model) and Path(request.model).exists()
    return EmbeddingChoice(name, str(Path(request.model).resolve()) if is_path else request.model)
