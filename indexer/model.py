"""What a service offers, whatever format described it.

Each type is stored once, in `Service.types`, and fields refer to it by position. Recursive and
widely shared types therefore cost nothing until `indexer.trees` walks them.
"""

from typing import Literal

from msgspec import Struct

State = Literal["indexed", "partial", "support", "skipped", "failed"]
FormatName = Literal["wsdl11", "wsdl20", "swagger2", "openapi3"]
Protocol = Literal["soap11", "soap12", "http", "rest", "other"]
Place = Literal["element", "attribute", "text", "path", "query", "header", "cookie", "form", "body"]
TypeKind = Literal["simple", "record", "array", "any", "unknown"]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Immutable and free of reference cycles, so the garbage collector can ignore it."""


class Problem(Record, frozen=True):
    """Something wrong with a file."""

    cause: str
    """A few fixed words, such as "missing import", by which summaries group problems."""
    message: str
    severity: Literal["warning", "gap", "error"] = "warning"
    """A gap makes the file partial. An error is why it failed or was skipped."""
    line: int | None = None


class Field(Record, frozen=True):
    """A named value within a message or a type."""

    name: str
    type: int
    """Position in `Service.types`."""
    documentation: str = ""
    place: Place = "element"
    required: bool = True
    repeated: bool = False
    namespace: str = ""
    """The namespace that the field has on the wire; empty when it is unqualified."""
    choice: int = 0
    """Siblings with the same number above zero are alternatives."""
    concepts: tuple[str, ...] = ()
    """Names of the ontology concepts that annotate it (SAWSDL)."""


class Type(Record, frozen=True):
    """The shape of a value. An array's only field is its item."""

    name: str
    """Empty when the type is anonymous."""
    kind: TypeKind
    fields: tuple[Field, ...] = ()
    """Its own fields; inherited ones stay with `bases`."""
    bases: tuple[int, ...] = ()
    documentation: str = ""
    namespace: str = ""
    primitive: str = ""
    """The built-in type beneath a simple one, such as `string` or `dateTime`."""
    values: tuple[str, ...] = ()
    """The enumeration, as written."""
    facets: tuple[tuple[str, str], ...] = ()
    """Other constraints and hints, such as `("maxLength", "34")` or `("example", "EUR")`."""
    concepts: tuple[str, ...] = ()
    origin: Literal["inline", "imported", "builtin"] = "inline"


class Message(Record, frozen=True):
    """An operation's input, output or fault."""

    name: str
    fields: tuple[Field, ...] = ()
    """WSDL parts, wrapper element included, or HTTP parameters and body."""
    documentation: str = ""
    media_type: str = ""
    known: bool = True
    """False when the description refers to a message that it does not define."""


class Binding(Record, frozen=True):
    """One way to call an operation."""

    protocol: Protocol
    name: str = ""
    """Matches `Endpoint.binding`."""
    style: str = ""
    """For SOAP: `document/literal`, `rpc/encoded` and so on."""
    action: str = ""
    method: str = ""
    path: str = ""
    namespace: str = ""
    """The namespace of an RPC call's wrapper element."""


class Operation(Record, frozen=True):
    """One thing that a service does, listed once however many bindings offer it."""

    name: str
    """The WSDL name, or `GET /path`."""
    key: str
    """Unique within the service, and unchanged by edits to other operations."""
    identifier: str = ""
    """OpenAPI's `operationId`."""
    summary: str = ""
    documentation: str = ""
    groups: tuple[str, ...] = ()
    """The port types or interfaces that declare it, or its OpenAPI tags."""
    input: Message | None = None
    output: Message | None = None
    """None for a one-way operation."""
    faults: tuple[Message, ...] = ()
    bindings: tuple[Binding, ...] = ()
    concepts: tuple[str, ...] = ()
    deprecated: bool = False


class Endpoint(Record, frozen=True):
    """An address at which a service answers. It is shown and matched, never requested."""

    address: str
    protocol: Protocol
    name: str = ""
    binding: str = ""


class Service(Record, frozen=True):
    """A service. Documentation is plain text throughout."""

    name: str
    format: FormatName
    documentation: str = ""
    namespace: str = ""
    version: str = ""
    endpoints: tuple[Endpoint, ...] = ()
    operations: tuple[Operation, ...] = ()
    types: tuple[Type, ...] = ()
    interface_only: bool = False
    """True when the description names no service element or no binding."""
    concepts: tuple[str, ...] = ()
    declared_qos: tuple[tuple[str, str], ...] = ()
    """QoS values that the description states about itself, as attribute name and text."""

    @property
    def protocols(self) -> tuple[Protocol, ...]:
        bound = {b.protocol for operation in self.operations for b in operation.bindings}
        return tuple(sorted(bound | {endpoint.protocol for endpoint in self.endpoints}))

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(sorted({b.style for op in self.operations for b in op.bindings if b.style}))
