"""How a failure is told to a client: a status and `{"error": ...}`, or a websocket's close code."""

import math
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from hearout.models.errors import HearoutError, InputError, UnavailableError
from hearout.stream.events import encode

_CLOSE_CODES = {401: 4401, 409: 4409, 429: 1013, 500: 1011, 503: 1013}


class Refused(HearoutError):
    """A request that the server will not carry out, and the HTTP status that says so."""

    def __init__(self, status: int, message: str, wait: float = 1) -> None:
        super().__init__(message)
        self.status, self._wait = status, wait

    def response(self) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        if self.status in (429, 503):
            headers["Retry-After"] = str(math.ceil(self._wait))
        return Json({"error": str(self)}, self.status, headers)

    @property
    def close_code(self) -> int:
        return _CLOSE_CODES.get(self.status, 4403)


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return encode(content)


EXPECTED = (HearoutError, HTTPException, RequestValidationError)


def refused(error: Exception) -> Refused:
    match error:
        case Refused():
            return error
        case InputError():
            return Refused(400, str(error))
        case UnavailableError():
            return Refused(503, str(error))
        case RequestValidationError():
            fault = error.errors()[0]
            return Refused(400, f"`{fault['loc'][-1]}` in the {fault['loc'][0]}: {fault['msg']}.")
        case HTTPException():
            return Refused(error.status_code, f"{error.detail}. GET /openapi.json lists the routes.")
    return Refused(500, "The server met a fault of its own. Its log says where.")
