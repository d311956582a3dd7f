"""Reads a description's operations and servers into a service."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urljoin

from indexer.formats.contract import Bundle, Parsed
from indexer.formats.openapi.loading import collector_paused
from indexer.formats.openapi.messages import MessageReader
from indexer.formats.openapi.outlining import (
    PATH_SECTIONS,
    WEBHOOK_SECTIONS,
    is_library,
    version_of,
)
from indexer.formats.openapi.references import Document, Resolver
from indexer.formats.openapi.schemas import TypeTable
from indexer.formats.openapi.values import (
    Object,
    UnreadableError,
    is_true,
    mapping,
    sequence,
    text,
    too_deep,
)
from indexer.limits import Limits
from indexer.model import Binding, Endpoint, Field, Message, Operation, Problem, Service

_METHODS = {
    method: method.upper()
    for method in ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
} | {"x-amazon-apigateway-any-method": "ANY"}
_VARIABLE = re.compile(r"\{([^{}]*)\}")
_NO_OPERATIONS = Problem("no operations", "The description declares no operation.")


def parse(bundle: Bundle, limits: Limits) -> Parsed:
    """The problems are those found here; `indexer.formats.parse` adds the plan's."""
    try:
        with collector_paused():
            return _parse(bundle, limits)
    except UnreadableError as error:
        return Parsed("failed", problems=(error.problem,))
    except RecursionError:
        return Parsed("failed", problems=(too_deep(limits.max_nesting).problem,))


def _parse(bundle: Bundle, limits: Limits) -> Parsed:
    with closing(Resolver(bundle, limits)) as resolver:
        if is_library(resolver.main.root):
            return Parsed("support")
        service = _ServiceReader(resolver, limits).read()
    gaps = tuple(resolver.problems)
    warnings = () if service.operations else (_NO_OPERATIONS,)
    return Parsed("partial" if gaps else "indexed", (service,), gaps + warnings)


class _ServiceReader:
    def __init__(self, resolver: Resolver, limits: Limits) -> None:
        self._resolver = resolver
        self._main = resolver.main
        self._table = TypeTable(resolver, limits)
        self._messages = MessageReader(resolver, self._table)
        self._endpoints: dict[str, Endpoint] = {}

    def read(self) -> Service:
        root = self._main.root
        info = mapping(self._resolver.resolve(root.get("info"), self._main)[0])
        self._add_servers(root.get("servers") or _swagger_servers(root), self._main)
        operations = {
            operation.key: operation
            for section in PATH_SECTIONS + WEBHOOK_SECTIONS
            for operation in self._section(section)
        }
        about = (self._table.prose(info.get(key)) for key in ("summary", "description"))
        return Service(
            name=" ".join(text(info.get("title")).split()) or PurePosixPath(self._main.path).stem,
            format="swagger2" if version_of(root).startswith("2") else "openapi3",
            documentation="\n".join(filter(None, about)),
            version=text(info.get("version")),
            endpoints=tuple(self._endpoints.values()),
            operations=tuple(operations.values()),
            types=tuple(self._table.types),
        )

    def _section(self, section: str) -> Iterator[Operation]:
        prefix = "webhook " if section in WEBHOOK_SECTIONS else ""
        paths, holder = self._object(self._main.root.get(section), self._main, section)
        for path, declared in paths.items():
            if path.startswith("x-") or path == "$ref":
                continue
            # Operations may stand beside a `$ref`, and their own references start from here.
            places = [self._object(declared, holder, path)]
            if "$ref" in mapping(declared):
                places = [
                    self._object({"$ref": declared["$ref"]}, holder, path),
                    (declared, holder),
                ]
            shared = [field for place in places for field in self._messages.parameters(*place)]
            for item, document in places:
                self._add_servers(item.get("servers"), document)
                for key, operation in item.items():
                    if method := _METHODS.get(key.lower()):
                        binding = Binding("rest", method=method, path=path)
                        yield self._operation(operation, document, item, shared, binding, prefix)

    def _operation(
        self,
        declared: Any,
        document: Document,
        item: Object,
        shared: list[Field],
        binding: Binding,
        key_prefix: str,
    ) -> Operation:
        name = f"{binding.method} {binding.path}"
        operation, document = self._object(declared, document, name)
        self._add_servers(operation.get("servers"), document)
        request = self._messages.request(operation, document, shared)
        output, faults = self._messages.responses(operation, document)
        tags = operation.get("tags")
        return Operation(
            name=name,
            key=key_prefix + name,
            identifier=text(operation.get("operationId")),
            summary=self._table.prose(operation.get("summary") or item.get("summary")),
            documentation=self._table.prose(
                operation.get("description") or item.get("description")
            ),
            groups=tuple(filter(None, map(text, sequence(tags) or [tags]))),
            input=request if operation or not declared else Message("", known=False),
            output=output,
            faults=faults,
            bindings=(binding,),
            deprecated=is_true(operation.get("deprecated")),
        )

    def _object(self, declared: Any, document: Document, what: str) -> tuple[Object, Document]:
        """Something that holds operations, and so must not be passed over in silence."""
        value, document = self._resolver.resolve(declared, document)
        if value and type(value) is not dict:
            self._resolver.gap("unexpected structure", f"{what} should be an object.", document)
        return mapping(value), document

    def _add_servers(self, servers: Any, document: Document) -> None:
        if not servers:
            return
        for server in map(mapping, sequence(self._resolver.resolve(servers, document)[0])):
            address = _filled(text(server.get("url")).strip(), mapping(server.get("variables")))
            if address and self._main.path.startswith(("http://", "https://")):
                with suppress(ValueError):
                    address = urljoin(self._main.path, address)
            if address and address not in self._endpoints:
                name = self._table.prose(server.get("description"))
                self._endpoints[address] = Endpoint(address, "rest", name)


def _filled(template: str, variables: Object) -> str:
    return _VARIABLE.sub(
        lambda found: text(mapping(variables.get(found[1])).get("default", found[0])), template
    )


def _swagger_servers(root: Object) -> list[Object]:
    host, base_path = text(root.get("host")), text(root.get("basePath"))
    if not host or "://" in host:
        return [{"url": host + base_path}]
    schemes = sequence(root.get("schemes")) or ["https"]
    return [{"url": f"{text(scheme)}://{host}{base_path}"} for scheme in schemes]
