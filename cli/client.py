"""As much of the server's HTTP API as a sender needs."""

import ipaddress
from collections.abc import Sequence
from urllib.parse import quote

import httpx

from hearout.cli.terminal import printable
from hearout.models.errors import InputError, UnavailableError
from hearout.stream.messages import Message, encode
from hearout.stream.transcripts.naming import Stored

_RETRYABLE = (408, 429, 502, 503, 504)


class Client:
    def __init__(self, url: str, token: str | None) -> None:
        """`url` may be the link that `hearout serve` prints, which holds a token."""
        url, _, linked = (url if "://" in url else f"http://{url}").partition("#token=")
        token = (token or linked).strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("The token has characters that no token has. Check --token.")
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise InputError(f"--url is not an address ({error}).") from error
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("--url should read like http://HOST:PORT.")
        self._name = f"{address.scheme}://{address.netloc.decode()}"
        self._http = httpx.Client(
            base_url=address,
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=60,
            trust_env=not _is_local(address.host),  # a proxy has no business with this machine's transcripts
        )

    def check(self) -> None:
        """Fails at once, since a server that was never there is a wrong address and not an outage."""
        try:
            self._http.get("/livez")
        except httpx.RequestError as error:
            raise UnavailableError(
                f"No server answers at {self._name} ({error}). Start `hearout serve`, or check --url."
            ) from error

    def send(self, messages: Sequence[Message]) -> None:
        self._request("POST", "/api/utterances", encode(messages))

    def held(self, id_: str) -> Stored | None:
        """None if the token may not view the conversation."""
        path = "/api/conversations/" + quote(id_, safe="").replace(".", "%2E")
        response = self._request("GET", path, expected=(403, 404, 410))
        if not response.is_success:
            return None if response.status_code == 403 else {}
        try:
            return {each["id"]: (each["text"], each["start"]) for each in response.json()["utterances"]}
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self._name} is not a hearout server. Check --url.") from error

    def close(self) -> None:
        self._http.close()

    def _request(
        self, method: str, path: str, body: bytes | None = None, expected: tuple[int, ...] = ()
    ) -> httpx.Response:
        try:
            response = self._http.request(method, path, content=body)
        except httpx.RequestError as error:
            raise UnavailableError(f"Lost touch with {self._name} ({error}).") from error
        status = response.status_code
        if response.is_success or status in expected:
            return response
        if status == 401:
            raise InputError(f"{self._name} needs a valid token. Set HEAROUT_TOKEN, or give --token.")
        try:
            reason = printable(str(response.json()["error"]))
        except (ValueError, LookupError, TypeError):
            reason = f"{response.reason_phrase}. Check --url."
        raise (UnavailableError if status in _RETRYABLE else InputError)(
            f"{self._name} answered {status}: {reason}"
        )


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
