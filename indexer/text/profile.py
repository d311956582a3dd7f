"""The words and sentences by which a service is found."""

from array import array
from enum import IntEnum
from itertools import islice
from pathlib import PurePosixPath

from indexer.model import Message, Operation, Record, Service
from indexer.text.analysis import surfaces, token
from indexer.text.splitting import split, without_addresses
from indexer.trees import walk


class Zone(IntEnum):
    NAME = 0
    DOCUMENTATION = 1
    INPUT = 2
    OUTPUT = 3
    DETAIL = 4
    SERVICE_NAME = 5
    SERVICE_DOCUMENTATION = 6


class Profile(Record):
    sentence: str
    sentences: list[str]
    names: list[str]
    keys: list[str]
    summaries: list[str]
    words: list[str]
    terms: list[str]
    occurrences: bytes
    lengths: bytes


def profile(service: Service, path: str) -> Profile:
    ids: dict[str, int] = {}
    occurrences, lengths = array("i"), array("i")
    title = " ".join(split(service.name))
    sentences = []

    def fields(message: Message | None) -> str:
        return " ".join(f.name for _, f in islice(walk(service.types, message), 30))

    operations = service.operations or (Operation("", ""),)
    for op in operations:
        doc = without_addresses(f"{op.summary} {op.documentation}"[:600])
        zones = [f"{op.name} {op.identifier}", doc, fields(op.input), fields(op.output), "",
                 f"{service.name} {PurePosixPath(path).stem}", service.documentation[:300]]
        for text in zones:
            found = [ids.setdefault(word, len(ids)) for word in surfaces(text)]
            occurrences.extend(found)
            lengths.append(len(found))
        sentences.append(f"{' '.join(split(op.name))}. {title}. {doc[:200]}")
    return Profile(
        f"{title}. {service.documentation[:300]}", sentences, [o.name for o in operations],
        [o.key for o in operations], [(o.summary or o.documentation)[:200] for o in operations],
        list(ids), [token(word).term for word in ids], occurrences.tobytes(), lengths.tobytes(),
    )
