"""Reading what a request asks for, the same way for pages, the JSON API and SOAP."""

from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from flask import Request
from msgspec import Meta, Struct, field, inspect
from werkzeug.datastructures import MultiDict

from discovery import DiscoveryError, Filters
from discovery.qos.attributes import ATTRIBUTES
from discovery.qos.classes import CLASSES
from discovery.search.options import SearchKeywords
from indexer.model import FormatName, Protocol

MAX_QUERY_LENGTH = 2_000
MAX_PAGE_SIZE = 100
MAX_OFFSET = 10_000
MAX_VALUES = 50
MAX_UPLOAD_BYTES = 10_000_000
MAX_BODY_BYTES = 100_000

T = TypeVar("T", bound=Struct)

_TICKS = {"on": "true", "yes": "true", "off": "false", "no": "false"}
_KEEPS_COMMAS = {"source"}  # A path may hold one.

Value = Annotated[str, Meta(max_length=1_000)]
Limit = Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE, description="The size of a page.")]
Offset = Annotated[int, Meta(ge=0, le=MAX_OFFSET, description="How many results to skip.")]


def _several(description: str) -> Meta:
    return Meta(max_length=MAX_VALUES, description=description)


def _usually(**schema: Any) -> Meta:
    """Describes the usual spellings. The search checks the values, and accepts others too."""
    return Meta(extra_json_schema=schema)


def _threshold_pattern() -> str:
    shares = "|".join(a.name for a in ATTRIBUTES if a.unit == "%")
    amounts = "|".join(a.name for a in ATTRIBUTES if a.unit != "%")
    sign, fraction = "(<|<=|>|>=|=)", r"(\.[0-9]{1,2})?"
    return (
        f"^(({amounts}){sign}[0-9]{{1,9}}{fraction}|({shares}){sign}(100|[0-9]{{1,2}}{fraction}))$"
    )


QosClass = Annotated[Value, _usually(enum=list(CLASSES))]
Threshold = Annotated[Value, _usually(pattern=_threshold_pattern())]
Format = Annotated[Value, _usually(enum=[*get_args(FormatName), "wsdl", "openapi"])]
Transport = Annotated[Value, _usually(enum=[*get_args(Protocol), "soap"])]


class RankingParameters(Struct, frozen=True, kw_only=True):
    """What any ranking takes. The constraints here also make the OpenAPI description."""

    by: Annotated[Literal["service", "operation"], Meta(description="What a result is.")] = (
        "service"
    )
    limit: Limit = 10
    offset: Offset = 0
    classes: Annotated[tuple[QosClass, ...], _several("QoS classes.")] = field(
        default=(), name="class"
    )
    where: Annotated[tuple[Threshold, ...], _several("QoS thresholds, such as latency<300.")] = ()
    format: Annotated[tuple[Format, ...], _several("Formats of description.")] = ()
    protocol: Annotated[tuple[Transport, ...], _several("Protocols.")] = ()
    style: Annotated[tuple[Value, ...], _several("SOAP styles, such as rpc/encoded.")] = ()
    source: Annotated[tuple[Value, ...], _several("Sources, or paths within them.")] = ()
    cluster: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=1_000_000)], ...], _several("Ids of clusters.")
    ] = ()
    estimates: Annotated[bool, Meta(description="Let estimated QoS pass the filters.")] = False
    qos_weight: Annotated[
        float, Meta(ge=0, le=1, description="How far QoS reorders the relevant results.")
    ] = 0.0
    nearest_clusters: Annotated[
        int, Meta(ge=0, le=1_000, description="Search only this many clusters; 0 searches all.")
    ] = 0
    fold: Annotated[bool, Meta(description="List copies under the best-ranked one.")] = False
    facets: Annotated[bool, Meta(description="Count matches under each filter value.")] = False

    def options(self) -> SearchKeywords:
        """The keywords for `Catalog.search`, `like_upload` or `similar`."""
        filters = Filters(
            classes=self.classes,
            thresholds=self.where,
            formats=self.format,
            protocols=self.protocol,
            styles=self.style,
            sources=self.source,
            clusters=self.cluster,
            estimates=self.estimates,
        )
        return {
            "by": self.by,
            "limit": self.limit,
            "offset": self.offset,
            "filters": filters,
            "qos_weight": self.qos_weight,
            "nearest_clusters": self.nearest_clusters,
            "fold": self.fold,
            "facets": self.facets,
        }


class SearchParameters(RankingParameters, frozen=True, kw_only=True):
    """A typed query and its options."""

    q: Annotated[
        str, Meta(max_length=MAX_QUERY_LENGTH, description="The query. Without one, list by name.")
    ] = ""
    repair: Annotated[bool, Meta(description="Repair misspellings.")] = True

    def options(self) -> SearchKeywords:
        return {**super().options(), "repair": self.repair}


def read_search(given: "MultiDict[str, str]", **defaults: Any) -> SearchParameters:
    """`defaults` are named as in an address, and stand in for what is absent or empty."""
    return read_parameters(given, SearchParameters, **defaults)


def read_parameters(given: "MultiDict[str, str]", kind: type[T], **defaults: Any) -> T:
    """Lists may be repeated or separated by commas. Other names are ignored."""
    shapes = parameter_shapes(kind)
    found = dict(defaults)
    for name, values in given.lists():
        shape = shapes.get(name)
        if shape is None or not (values := [value for value in values if value]):
            continue
        if isinstance(shape, inspect.VarTupleType):
            parts = values if name in _KEEPS_COMMAS else ",".join(values).split(",")
            found[name] = [part.strip() for part in parts if part.strip()]
        elif len(set(values)) > 1:
            raise DiscoveryError(f"Give the parameter {name} only once.")
        elif isinstance(shape, inspect.BoolType):
            found[name] = _TICKS.get(values[0], values[0])
        else:
            found[name] = values[0]
    try:
        return msgspec.convert(found, kind, strict=False)
    except msgspec.ValidationError as error:
        name = str(error).rpartition("`$.")[2].rstrip("`").partition("[")[0]
        raise DiscoveryError(f"The parameter {name} must be {_wanted(shapes[name])}.") from error


def read_upload(request: Request, field_name: str = "file") -> tuple[str, bytes]:
    """The name and content of an uploaded description."""
    upload = request.files.get(field_name)
    if upload is None or not (content := upload.read()):
        raise DiscoveryError(
            f"Choose a WSDL or OpenAPI file that is not empty, as the form field '{field_name}'."
        )
    return upload.filename or "upload", content


@cache
def parameter_shapes(kind: type[Struct]) -> dict[str, inspect.Type]:
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    return {
        entry.encode_name: getattr(entry.type, "type", entry.type) for entry in described.fields
    }


def _wanted(shape: inspect.Type) -> str:
    match shape:
        case inspect.Metadata(type=inner):
            return _wanted(inner)
        case inspect.VarTupleType(item_type=item, max_length=most):
            return f"at most {most} values, each {_wanted(item)}"
        case inspect.IntType(ge=least, le=most):
            return f"a whole number from {least:,} to {most:,}"
        case inspect.FloatType(ge=least, le=most):
            return f"a number from {least} to {most}"
        case inspect.StrType(max_length=most):
            return f"text of at most {most:,} characters"
        case inspect.LiteralType(values=values):
            return " or ".join(filter(None, map(str, values)))
    return "true or false"
