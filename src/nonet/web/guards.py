"""Who may talk to the server, and how much they may send. Every request passes through here."""

from dataclasses import dataclass
from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 50_000_000
MAX_TEXT_BYTES = 1_000_000  # JSON is parsed on the event loop, so it must be small
MAX_MESSAGE_BYTES = 4_000_000  # on a WebSocket

LOOPBACK = frozenset({"127.0.0.1", "localhost", "[::1]"})
HEADERS = {
    # The renderer's SVG takes its colours from style attributes.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_json(connection: HTTPConnection) -> bool:
    return "json" in connection.headers.get("content-type", "").lower()


def too_large(what: str, limit: int) -> HTTPException:
    return HTTPException(413, f"the {what} is over {limit // 10**6} MB, the limit")


@dataclass
class Guard:
    """ASGI middleware. `hosts` are the server's own names; with a `token`, everything needs it."""

    app: ASGIApp
    hosts: frozenset[str] = LOOPBACK
    token: str | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        connection = HTTPConnection(scope)
        answer = self._refusal(connection) or self._welcome(connection)
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (answer or self.app)(scope, _limited(connection, receive), send_with_headers)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        # Any site can point its own name at this address, but cannot hide that name.
        host = connection.headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdigit() else host) not in self.hosts:
            return JSONResponse({"detail": "this server does not go by that name"}, 400)
        scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
        if connection.headers.get("origin") not in (None, f"{scheme}://{host}"):
            return JSONResponse({"detail": "other sites may not use this server"}, 403)
        if self.token and not any(
            compare_digest(offer.encode(), self.token.encode()) for offer in _offers(connection)
        ):
            advice = "Open the link, or scan the code, that nonet serve printed when it started."
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
        return None

    def _welcome(self, connection: HTTPConnection) -> Response | None:
        """The printed link trades its token for a cookie, which keeps it out of the address bar."""
        if not self.token or connection.url.path != "/" or "token" not in connection.query_params:
            return None
        response = RedirectResponse("/", 303)
        response.set_cookie(_cookie(connection), self.token, secure=True, httponly=True)
        return response


def _cookie(connection: HTTPConnection) -> str:
    """A browser shares one host's cookies among all its ports."""
    return f"nonet-{connection.scope['server'][1]}"


def _offers(connection: HTTPConnection) -> tuple[str, ...]:
    return (
        connection.cookies.get(_cookie(connection), ""),
        connection.query_params.get("token", ""),
        connection.headers.get("authorization", "").removeprefix("Bearer "),
    )


def _limited(connection: HTTPConnection, receive: Receive) -> Receive:
    """Refuse a body on its declared size, or else as soon as too much of it has come."""
    what, limit = ("text", MAX_TEXT_BYTES) if is_json(connection) else ("file", MAX_UPLOAD_BYTES)
    declared, received = int(connection.headers.get("content-length", 0)), 0

    async def receive_within_limit() -> Message:
        nonlocal received
        if declared <= limit:
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
        raise too_large(what, limit)

    return receive_within_limit
