"""Uvicorn, set up for the app."""

import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from nonet.api import coaching
from nonet.api.viewing import jpeg
from nonet.coach import ladder
from nonet.known import Known
from nonet.puzzle import Grid, Position
from nonet.solver import solve_position
from nonet.vision.picture import Picture, limit_threads
from nonet.web.app import STATIC
from nonet.web.guards import MAX_MESSAGE_BYTES
from nonet.web.views import first_sight


def listen(address: str, port: int) -> socket.socket:
    """Port 0 is any free one."""
    listener = socket.create_server((address, port))
    # Connections inherit this. Without it, a small answer can wait 40 ms to be sent.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def configured(app: FastAPI, cert: Path | None = None, key: Path | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ssl_certfile=cert,
        ssl_keyfile=key,
        log_level="warning",  # a log of requests would hold the token
        proxy_headers=False,
        server_header=False,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # camera frames are compressed already
        timeout_graceful_shutdown=2,
    )
    config.load()  # a bad certificate fails here, before any link is printed
    return uvicorn.Server(config)


def warm_up() -> None:
    """Load the networks and the compiled code, so that no visitor waits for them."""
    limit_threads()  # the workers have a core each already
    example = Picture.from_bytes((STATIC / "examples/in-progress.webp").read_bytes())
    givens = Grid(first_sight(jpeg(example.colour()), Known())["grids"][0]["givens"])
    solve_position(Position(Grid(givens[:9].ljust(81, "."))))  # as when a puzzle is typed in
    for ask in (coaching.hint, coaching.rate):
        ask(givens)
    ladder.load(givens)
