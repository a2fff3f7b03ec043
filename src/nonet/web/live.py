"""The live camera: frames in on a WebSocket, and out again where the grid is and what to draw.

A binary message is a frame. A text message is a mode (`read`, `check` or `solve`), or `freeze`.
"""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import BoundedSemaphore

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect

from nonet.api import coaching
from nonet.render.board import annotations
from nonet.result import Result, Status
from nonet.vision.picture import Picture, PictureError
from nonet.vision.tracker import Tracker
from nonet.web import workers
from nonet.web.views import Json, drawing, nodes, shown, sight

MOST_CAMERAS = 8
MODES: dict[str, Callable[[Result], Result]] = {
    "read": Result.unspoiled,
    "check": coaching.check,
    "solve": lambda result: result,
}
TRY_LATER = 1013  # WebSocket's closing code

router = APIRouter()
_places = BoundedSemaphore(MOST_CAMERAS)


class Camera:
    """One visitor's tracker. Only the newest frame waits for it; any older one is dropped."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._tracker = Tracker()
        self._mode = "read"
        self._waiting: tuple[int, bytes] | None = None
        self._freezing = False
        self._wanted = asyncio.Event()
        self._picture: Picture | None = None
        self._result = Result(Status.NO_GRID, message="no frame has come yet")
        self._drawn: tuple[str, Result] | None = None

    async def listen(self) -> None:
        frames = 0
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if (frame := message.get("bytes")) is not None:
                frames += 1
                self._waiting = frames, frame
            elif message["text"] in MODES:
                self._mode = message["text"]
            elif message["text"] == "freeze":
                self._freezing = True
            self._wanted.set()

    async def answer(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            waiting, self._waiting = self._waiting, None
            if waiting:
                number, frame = waiting
                try:
                    reply = await workers.run(self._track, frame, self._mode)
                except (PictureError, HTTPException) as error:
                    reply = {"error": getattr(error, "detail", str(error))}
                await self._socket.send_json({"frame": number} | reply)
            if self._freezing:
                self._freezing = False
                frozen = await workers.run(sight, [self._result], self._picture)
                await self._socket.send_json({"frozen": frozen})

    def _track(self, frame: bytes, mode: str) -> Json:
        """The record and its drawing are sent only when they change; the lattice, always."""
        picture = Picture.from_bytes(frame)
        self._picture, self._result = picture, self._tracker.update(picture)
        reply: Json = {"lattice": nodes(self._result)}
        if self._drawn != (mode, self._result):
            self._drawn, told = (mode, self._result), MODES[mode](self._result)
            shapes = annotations(told) if told.status is Status.SOLVED else []
            reply |= {"mode": mode, "record": shown(told), "drawing": drawing(shapes)}
        return reply


@router.websocket("/app/live")
async def live(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect), ExitStack() as stack:
        try:
            stack.callback(workers.take(_places, f"{MOST_CAMERAS} cameras are live, the limit"))
            camera = Camera(socket)
            tasks = [asyncio.create_task(camera.listen()), asyncio.create_task(camera.answer())]
            for task in tasks:
                stack.callback(task.cancel)
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*ended)
        except HTTPException as error:
            await socket.close(TRY_LATER, error.detail)
