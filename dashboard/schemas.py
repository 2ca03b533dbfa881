"""OpenAPI for the routes, and JSON Schemas for messages and events, all generated from the types."""

from functools import cache
from typing import Any

import msgspec
from fastapi import APIRouter, FastAPI
from fastapi.openapi.utils import get_openapi
from starlette.responses import Response

from hearout.dashboard.bodies import Error
from hearout.dashboard.errors import Json
from hearout.stream.conversation.state import Summary
from hearout.stream.events import Event
from hearout.stream.messages import Message

_REFERENCE = "#/components/schemas/{name}"
_DIALECT = "https://json-schema.org/draft/2020-12/schema"

_described: list[Any] = []

router = APIRouter()


def described(gives: Any, takes: Any = None, public: bool = False) -> dict[str, Any]:
    """A route's keywords for its bodies. Each is a type, or a list of media types that are not JSON."""
    extra: dict[str, Any] = {"security": []} if public else {}
    if takes:
        extra["requestBody"] = {"required": True, "content": _content(takes)}
    responses = {200: {"content": _content(gives)}, "default": {"content": _content(Error)}}
    return {"responses": responses, "openapi_extra": extra, "response_class": Response}


def openapi(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    document["security"] = [{"token": []}]
    document["components"] = {
        "schemas": _corrected(msgspec.json.schema_components(_described, ref_template=_REFERENCE)[1]),
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    return document


@cache
def json_schemas() -> dict[str, Any]:
    schemas = {}
    for name, kind in {"message": Message, "event": Event, "summary": Summary}.items():
        (schema,), definitions = msgspec.json.schema_components([kind])
        schemas[name] = {"$schema": _DIALECT, **schema, "$defs": _corrected(definitions)}
    return schemas


def _content(kind: Any) -> dict[str, Any]:
    if isinstance(kind, list):
        return {media_type: {} for media_type in kind}
    _described.append(kind)
    (schema,), _ = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
    return {"application/json": {"schema": schema}}


def _corrected(definitions: dict[str, Any]) -> dict[str, Any]:
    """Adds what `messages.parse` allows beyond the type: no `type`, and numbers for ids and speakers."""
    if utterance := definitions.get("Utterance"):
        utterance["required"].remove("type")
        for name in ("id", "speaker"):
            utterance["properties"][name]["anyOf"].append({"type": "integer"})
    return definitions


@router.get("/api/schemas", **described(dict[str, Any], public=True))
async def schemas() -> Response:
    """JSON Schemas of a message, an event and a conversation's summary."""
    return Json(json_schemas())
