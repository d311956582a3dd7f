"""What an index holds, in figures."""

from collections import Counter

from msgspec import Struct

from discovery.qos.classes import CLASSES
from discovery.snapshot import Snapshot
from indexer.store.manifest import EmbeddingChoice


class SourceStatus(Struct, frozen=True):
    """One source."""

    name: str
    location: str
    services: int
    operations: int


class Status(Struct, frozen=True, kw_only=True):
    """The whole index. Each dictionary counts services, but `states` counts files."""

    index: str
    format: int
    built: str
    embedding: EmbeddingChoice
    size_bytes: int
    services: int
    operations: int
    sources: list[SourceStatus]
    states: dict[str, int]
    formats: dict[str, int]
    protocols: dict[str, int]
    qos_classes: dict[str, int]


def status_of(snapshot: Snapshot) -> Status:
    generation = snapshot.generation
    manifest, services = generation.manifest, generation.services
    held = Counter(service.root for service in services)
    operations: Counter[str] = Counter()
    for service in services:
        operations[service.root] += service.operations
    classes = Counter(snapshot.ratings.classes.tolist())
    return Status(
        index=str(generation.folder),
        format=manifest.format,
        built=manifest.built,
        embedding=manifest.embedding,
        size_bytes=sum(size for size, _ in manifest.files.values()),
        services=len(services),
        operations=operations.total(),
        sources=[
            SourceStatus(name, location, held[name], operations[name])
            for name, location in manifest.sources.items()
        ],
        states=dict(Counter(file.state for file in snapshot.files).most_common()),
        formats=dict(Counter(service.format for service in services).most_common()),
        protocols=dict(Counter(p for service in services for p in service.protocols).most_common()),
        qos_classes={name: classes[number] for number, name in enumerate(CLASSES)},
    )
