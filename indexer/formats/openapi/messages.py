"""An operation's request and responses. Swagger 2.0 and OpenAPI 3 differ only in small ways."""

from typing import Any

from msgspec.structs import replace

from indexer.formats.openapi.references import Document, Resolver
from indexer.formats.openapi.schemas import TypeTable
from indexer.formats.openapi.values import Object, is_true, mapping, sequence, text
from indexer.model import Field, Message, Place
from indexer.trees import fields_of

_PLACES: dict[str, Place] = {
    "path": "path",
    "query": "query",
    "header": "header",
    "cookie": "cookie",
    "formData": "form",
    "body": "body",
}
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_UNKNOWN = Message("", known=False)


class MessageReader:
    """Reads each shared parameter and response once."""

    def __init__(self, resolver: Resolver, table: TypeTable) -> None:
        self._resolver = resolver
        self._table = table
        self._parameters: dict[tuple[Document, str], Field | None] = {}
        self._responses: dict[tuple[Document, str, str, str], Message] = {}
        self._messages: dict[Message, Message] = {}

    def parameters(self, owner: Object, document: Document) -> list[Field]:
        """Those that a path or an operation declares."""
        declared, document = self._resolver.resolve(owner.get("parameters"), document)
        fields = []
        for parameter in sequence(declared):
            if reference := _bare_reference(parameter):
                key = document, reference
                if key not in self._parameters:
                    self._parameters[key] = self._parameter(parameter, document)
                fields.append(self._parameters[key])
            else:
                fields.append(self._parameter(parameter, document))
        return [field for field in fields if field is not None]

    def request(self, operation: Object, document: Document, inherited: list[Field]) -> Message:
        fields = self.parameters(operation, document)
        if inherited:
            fields = list({(each.place, each.name): each for each in inherited + fields}.values())
        media_type = ""
        if "requestBody" in operation:
            media_type, body = self._request_body(operation["requestBody"], document)
            fields += body
        elif any(field.place in ("body", "form") for field in fields):
            media_type = self._swagger_media_type(operation, "consumes")
        self._table.check_count(len(fields), "A request")
        return self._intern(Message("", tuple(fields), "", media_type))

    def responses(
        self, operation: Object, document: Document
    ) -> tuple[Message, tuple[Message, ...]]:
        """The output, which is the response with the lowest status below 400, and the faults."""
        declared, document = self._resolver.resolve(operation.get("responses"), document)
        produces = self._swagger_media_type(operation, "produces")
        statuses = sorted(mapping(declared))
        successes = [status for status in statuses if status.startswith(("2", "3"))]
        successes += [
            status for status in statuses if status.startswith("1") or status == "default"
        ]
        output = _UNKNOWN
        if successes:
            output = self._response(successes[0], declared[successes[0]], document, produces)
        faults = [
            self._response(status, declared[status], document, produces)
            for status in statuses
            if status.startswith(("4", "5", "default")) and status != output.name
        ]
        self._table.check_count(len(statuses), "A list of responses")
        return output, tuple(faults)

    def _parameter(self, declared: Any, document: Document) -> Field | None:
        parameter, document = self._resolver.resolve(declared, document)
        if parameter is None and (reference := text(mapping(declared).get("$ref"))):
            return Field(reference.rpartition("/")[2], self._table.unknown(), "", "query", False)
        if type(parameter) is not dict:
            return None
        place = _PLACES.get(text(parameter.get("in")), "query")
        if "schema" in parameter:
            schema = mapping(parameter["schema"])
            if "example" in parameter:
                schema = schema | {"example": parameter["example"]}
        elif "content" in parameter:
            schema = mapping(_preferred(parameter["content"])[1])
        else:
            schema = {key: value for key, value in parameter.items() if key != "$ref"}
        return Field(
            "body" if place == "body" else text(parameter.get("name")),
            self._table.add(schema, document),
            self._table.prose(parameter.get("description")) or self._table.describe(schema),
            place,
            place == "path" or is_true(parameter.get("required")),
        )

    def _request_body(self, declared: Any, document: Document) -> tuple[str, list[Field]]:
        body, document = self._resolver.resolve(declared, document)
        if body is None and declared is not None:
            return "", [Field("body", self._table.unknown(), place="body")]
        body = mapping(body)
        media_type, schema = _preferred(body.get("content"))
        if not media_type:
            return "", []
        position = self._table.add(schema, document)
        if media_type.startswith(_FORMS) and self._table.types[position].kind == "record":
            members = fields_of(self._table.types, position)
            if members:
                return media_type, [replace(member, place="form") for member in members]
        documentation = self._table.prose(body.get("description")) or self._table.describe(schema)
        required = is_true(body.get("required"))
        return media_type, [Field("body", position, documentation, "body", required)]

    def _response(self, status: str, declared: Any, document: Document, produces: str) -> Message:
        if not (reference := _bare_reference(declared)):
            return self._read_response(status, declared, document, produces)
        key = document, reference, status, produces
        if key not in self._responses:
            self._responses[key] = self._read_response(status, declared, document, produces)
        return self._responses[key]

    def _read_response(
        self, status: str, declared: Any, document: Document, produces: str
    ) -> Message:
        response, document = self._resolver.resolve(declared, document)
        if type(response) is not dict:
            return Message(status, known=declared is None)
        if "schema" in response:
            media_type, schema = produces, response["schema"]
        else:
            media_type, schema = _preferred(response.get("content"))
        fields: tuple[Field, ...] = ()
        if schema is not None:
            position = self._table.add(schema, document)
            fields = (Field("body", position, self._table.describe(schema), "body"),)
        documentation = self._table.prose(response.get("description"))
        return self._intern(Message(status, fields, documentation, media_type))

    def _swagger_media_type(self, operation: Object, key: str) -> str:
        offered = operation.get(key) or self._resolver.main.root.get(key)
        return _preferred(dict.fromkeys(map(text, sequence(offered))))[0] if offered else ""

    def _intern(self, message: Message) -> Message:
        return self._messages.setdefault(message, message)


def _bare_reference(value: Any) -> str:
    return text(value.get("$ref")) if type(value) is dict and len(value) == 1 else ""


def _preferred(content: Any) -> tuple[str, Any]:
    """A media type and its schema: one that has a schema if any does, and JSON before others."""
    best: tuple[str, Any] = "", None
    best_rank = -1
    for media_type, media in mapping(content).items():
        schema = mapping(media).get("schema")
        rank = 2 * (schema is not None) + ("json" in media_type)
        if rank > best_rank:
            best, best_rank = (media_type, schema), rank
    return best
