"""The work that a build hands out. Tasks touch no disk, so they can run on any machine."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from indexer.embeddings import Encoder, Vectors, embedding_named
from indexer.formats import outline, parse
from indexer.formats.contract import Bundle, Outline, Parsed
from indexer.limits import Limits
from indexer.model import Service
from indexer.store.records import ServiceRecord, compress, decompress, digest, pack, service_id
from indexer.text.profile import profile
from indexer.text.summaries import first_sentences

_loading = threading.Lock()


class Outlined(NamedTuple):
    path: str
    digest: str
    outline: Outline
    packed: bytes


class StoredService(NamedTuple):
    record: ServiceRecord
    profile: bytes
    model: bytes


class ParsedFile(NamedTuple):
    root: str
    path: str
    outcome: Parsed
    """Its services are left out; they travel packed."""
    services: list[StoredService]


@dataclass
class PortableEncoder:
    """An embedding's files, which become an encoder where they are first used."""

    name: str
    files: dict[str, bytes]
    _encoder: Encoder | None = field(default=None, init=False)

    def __reduce__(self) -> tuple[type, tuple[str, dict[str, bytes]]]:
        return PortableEncoder, (self.name, self.files)

    def encode(self, texts: list[str]) -> Vectors:
        with _loading:
            self._encoder = self._encoder or embedding_named(self.name).load(self.files)
        assert self._encoder is not None
        return self._encoder.encode(texts)


def outline_files(limits: Limits, files: list[tuple[str, str, bytes]]) -> list[Outlined]:
    outlined = []
    for path, key, content in files:
        found = outline(content, limits)
        is_useful = found.kind not in ("other", "broken")
        outlined.append(Outlined(path, key, found, compress(content) if is_useful else b""))
    return outlined


def parse_bundles(limits: Limits, bundles: list[tuple[str, Bundle]]) -> list[ParsedFile]:
    """Each bundle comes with its source's name, and with its contents compressed."""
    files = []
    for root, bundle in bundles:
        contents = {path: decompress(packed) for path, packed in bundle.contents.items()}
        parsed = parse(bundle._replace(contents=contents), limits)
        namesakes: Counter[str] = Counter()
        services = []
        for service in parsed.services:
            identity = service_id(root, bundle.path, service.name, namesakes[service.name])
            namesakes[service.name] += 1
            services.append(_stored(service, identity, root, bundle.path))
        outcome = msgspec.structs.replace(parsed, services=())
        files.append(ParsedFile(root, bundle.path, outcome, services))
    return files


def embed_texts(
    encoder: PortableEncoder, batch: list[tuple[int, str]]
) -> tuple[list[int], Vectors]:
    return [key for key, _ in batch], encoder.encode([text for _, text in batch])


def _stored(service: Service, identity: str, root: str, path: str) -> StoredService:
    model = pack(service)
    record = ServiceRecord(
        id=identity,
        root=root,
        source=path,
        name=service.name,
        format=service.format,
        summary=first_sentences(service.documentation, 240),
        namespace=service.namespace,
        version=service.version,
        addresses=tuple(dict.fromkeys(endpoint.address for endpoint in service.endpoints)),
        protocols=service.protocols,
        styles=service.styles,
        operations=len(service.operations),
        interface_only=service.interface_only,
        declared_qos=service.declared_qos,
        fingerprint=digest(model, 16),
    )
    return StoredService(record, pack(profile(service, path)), model)
