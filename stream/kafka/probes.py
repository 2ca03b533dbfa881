"""A worker's health, readiness and metrics, over HTTP."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from hearout.models.errors import InputError
from hearout.stream import telemetry
from hearout.stream.hub import Health


@contextmanager
def serving(host: str, port: int, health: Callable[[], Health]) -> Iterator[None]:
    class Probe(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            now = health()
            telemetry.READY.set(not now.problems)
            match self.path.partition("?")[0]:
                case "/metrics":
                    self._answer(200, *telemetry.metrics())
                case "/livez":
                    self._answer(200, b'{"alive": true}')
                case "/healthz":
                    body = {"ready": not now.problems, "problems": now.problems, "lag": now.lag}
                    self._answer(503 if now.problems else 200, json.dumps(body).encode())
                case _:
                    self._answer(404, b'{"error": "A worker serves /healthz, /livez and /metrics."}')

        def _answer(self, status: int, body: bytes, media_type: str = "application/json") -> None:
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object, **__: object) -> None:
            """Probes come every few seconds, and would fill the log."""

    try:
        server = ThreadingHTTPServer((host, port), Probe)
    except OSError as error:
        raise InputError(
            f"Can't listen on {host}:{port}: {error.strerror}. Choose another --health-port."
        ) from error
    with server:
        Thread(target=server.serve_forever, name="probes", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
