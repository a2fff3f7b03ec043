"""The digit lab's routes: doodles, real digits, and a live network for each visitor."""

from base64 import b64encode
from contextlib import suppress
from threading import BoundedSemaphore, Lock
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, HTTPException, Query, Request, WebSocket, WebSocketDisconnect
from pydantic import Base64Bytes, BaseModel, Field, TypeAdapter, ValidationError

from nonet.arrays import Array
from nonet.digits import live, mnist
from nonet.digits.course import Course
from nonet.digits.framing import frame
from nonet.digits.ink import NoDigitError
from nonet.digits.live import LiveNetwork, Start, inputs_of
from nonet.digits.reading import grey_of
from nonet.digits.recogniser import Recogniser
from nonet.vision.picture import Picture, PictureError
from nonet.web import workers

MOST_NETWORKS = 16  # one to a connection
MOST_EXAMPLES = 5000  # to a message
PORTRAITS = 24
TRY_AGAIN_LATER = 1013  # a WebSocket's closing code

router = APIRouter(prefix="/api/digits")
_places = BoundedSemaphore(MOST_NETWORKS)
_fetching, _loading = Lock(), Lock()
type Json = dict[str, Any]


def _text(frames: Array) -> str:
    return b64encode(frames.tobytes()).decode()


def _verdict(framed: Array) -> Json:
    chances = Recogniser().probabilities(framed[None])[0]
    return {
        "frame": _text(framed),
        "digit": int(chances.argmax()),
        "probabilities": chances.tolist(),
    }


@router.post("/doodle")
async def doodle(request: Request, centre: bool = True, blur: bool = True) -> Json:
    """The digit in the picture that is the body, and the 28x28 that the network saw, in base64."""

    def read(content: bytes) -> Json:
        try:
            framed = frame(grey_of(Picture.from_bytes(content)), centre=centre, blur=blur)
            if not framed.any():
                raise NoDigitError("no digit: its strokes fall between the 28x28 pixels")
        except PictureError as error:
            raise HTTPException(422, str(error)) from None
        except NoDigitError as error:
            return {"digit": None, "message": str(error)}
        return _verdict(framed)

    return await workers.run(read, await request.body())


def _course() -> Course:
    with _loading:
        if not (course := Course.of_mnist()):
            raise HTTPException(409, "MNIST has not been downloaded yet")
        return course


@router.get("/data")
async def data() -> Json:
    return {"ready": not await workers.run(mnist.missing)}


@router.post("/data")
def download() -> Json:
    """Fetch MNIST into the cache. A slow line may take longer than the workers allow."""
    if not _fetching.acquire(blocking=False):
        raise HTTPException(409, "MNIST is being downloaded already")
    try:
        mnist.fetch()
    except (OSError, ValueError) as error:
        raise HTTPException(502, str(error)) from None
    finally:
        _fetching.release()
    return {"ready": True}


@router.get("/sample")
async def sample(digit: Annotated[int | None, Query(ge=0, le=9)] = None) -> Json:
    """One of MNIST's test digits at random, and what the shipped network makes of it."""

    def pick() -> Json:
        framed, label = _course().unseen(np.random.default_rng(), digit)
        return _verdict(framed) | {"label": label}

    return await workers.run(pick)


class Begin(BaseModel):
    do: Literal["begin"]
    hidden: int = Field(live.HIDDEN, ge=1, le=live.MOST_HIDDEN)
    start: Start = Start.RANDOM


class Learn(BaseModel):
    do: Literal["learn"]
    examples: int = Field(ge=1, le=MOST_EXAMPLES)
    rate: float = Field(live.RATE, gt=0, le=100)


class Read(BaseModel):
    do: Literal["read"]
    frame: Base64Bytes


class Save(BaseModel):
    do: Literal["save"]


_ORDER: TypeAdapter[Begin | Learn | Read | Save] = TypeAdapter(
    Annotated[Begin | Learn | Read | Save, Field(discriminator="do")]
)


class Visitor:
    """Each message gets one answer. Text is an order; bytes, either way, are saved weights."""

    def __init__(self) -> None:
        self.rng = np.random.default_rng()
        self.network = LiveNetwork.fresh(live.HIDDEN, Start.RANDOM, self.rng)

    def answer(self, message: str | bytes) -> Json | bytes:
        if isinstance(message, bytes):
            self.network = LiveNetwork.restored(message)
            return self._state()
        match _ORDER.validate_json(message):
            case Begin(hidden=hidden, start=start):
                self.network = LiveNetwork.fresh(hidden, start, self.rng)
                return self._state()
            case Learn(examples=count, rate=rate):
                shown, guesses = _course().teach(self.network, count, rate, self.rng)
                examples = zip(
                    map(_text, shown.frames), shown.labels.tolist(), guesses.tolist(), strict=True
                )
                return self._state() | {"examples": list(examples)}
            case Read(frame=pixels):
                if len(pixels) != live.PIXELS:
                    raise ValueError(f"a frame is {live.PIXELS} bytes")
                chances = self.network.probabilities(inputs_of(np.frombuffer(pixels, np.uint8)))[0]
                return {"digit": int(chances.argmax()), "probabilities": chances.tolist()}
        return self.network.saved()

    def _state(self) -> Json:
        return {
            "hidden": self.network.hidden,
            "seen": self.network.seen,
            "accuracy": _course().accuracy(self.network),
            "portraits": list(map(_text, self.network.portraits(PORTRAITS))),
        }


@router.websocket("/live")
async def learn_live(socket: WebSocket) -> None:
    """The page sets the pace, so pausing and slowing down need nothing here."""
    await socket.accept()
    if not _places.acquire(blocking=False):
        reason = f"{MOST_NETWORKS} networks are learning already, the limit: try again later"
        return await socket.close(TRY_AGAIN_LATER, reason)
    try:
        visitor = Visitor()
        with suppress(WebSocketDisconnect):
            while (received := await socket.receive())["type"] == "websocket.receive":
                answer = await _answered(
                    visitor, received.get("bytes") or received.get("text") or ""
                )
                await (socket.send_bytes if isinstance(answer, bytes) else socket.send_json)(answer)
    finally:
        _places.release()


async def _answered(visitor: Visitor, message: str | bytes) -> Any:
    try:
        return await workers.run(visitor.answer, message)
    except ValidationError as error:
        first = error.errors()[0]
        return {"detail": f"{first['loc'][-1] if first['loc'] else 'message'}: {first['msg']}"}
    except ValueError as error:
        return {"detail": str(error)}
    except HTTPException as error:
        return {"detail": error.detail}
