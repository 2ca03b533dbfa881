"""Lets an id in a path hold any character. Routes see it still percent-encoded, so `/` divides nothing."""

from urllib.parse import quote, unquote

from starlette.convertors import Convertor, register_url_convertor
from starlette.types import Scope

_PREFIX = "/api/conversations/"
CONVERSATION = _PREFIX + "{conversation:encoded}"


class _Encoded(Convertor[str]):
    regex = "[^/]+"

    def convert(self, value: str) -> str:
        return unquote(value)

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("encoded", _Encoded())


def prepare(scope: Scope) -> None:
    """Also drops parameters with no value, which is how forms and pages say "any"."""
    if scope["path"].startswith(_PREFIX):
        scope["path"] = scope["raw_path"].decode(errors="replace")
    if query := scope["query_string"]:
        scope["query_string"] = b"&".join(pair for pair in query.split(b"&") if pair.partition(b"=")[2])
