"""Uvicorn, set up for the app."""

import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from nonet.web.guards import MAX_MESSAGE_BYTES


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
    return uvicorn.Server(config)
