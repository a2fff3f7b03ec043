"""The live camera: its WebSocket, and Chromium fed a clip through its fake capture device."""

import io
import json
import math
import threading
from contextlib import ExitStack

import pytest
from PIL import Image
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from nonet.web import live

FAKE = "--use-fake-device-for-media-stream"
ALLOW = "--use-fake-ui-for-media-stream"
COUNT = """([channel, ...area]) => {
    const canvas = document.querySelector('#live canvas');
    const {data} = canvas.getContext('2d').getImageData(...area);
    const others = i => Math.max(data[i + 1], data[i + 2 - channel]);
    return data.filter((_, i) => i % 4 == 0 && data[i + channel] > others(i) + 90).length;
}"""
RED, BLUE = [0, 0, 0, 640, 480], [2, 170, 110, 300, 270]  # the grid's outline is blue too


@pytest.fixture(scope="module")
def puzzle(examples):
    return examples["app"]


@pytest.fixture(scope="module")
def frames(puzzle):
    """JPEGs of the example, as a hand might hold it."""
    photo, made = Image.open(puzzle.path), []
    for i in range(30):
        sway = math.sin(i / 30 * math.tau)
        frame = Image.new("RGB", (640, 480), "grey")
        frame.paste(
            photo.rotate(2 * sway, Image.Resampling.BICUBIC, fillcolor="grey"),
            (80 + round(9 * sway), 0),
        )
        frame.save(file := io.BytesIO(), "JPEG", quality=90)
        made.append(file.getvalue())
    return made


@pytest.fixture
def camera(server):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(connect(f"ws{server[4:]}/app/live", proxy=None))


def reply(socket):
    return json.loads(socket.recv(60))


def test_only_the_solve_mode_is_sent_the_solution(camera, frames, puzzle):
    socket, records = camera(), {}
    for mode in ("read", "check", "solve"):
        socket.send(mode)
        for frame in frames[:8]:
            socket.send(frame)
            records[mode] = reply(socket).get("record") or records[mode]
    assert [(record["solution"], record["mistakes"]) for record in records.values()] == [
        (None, []),
        (None, puzzle.mistakes),
        (puzzle.solution, puzzle.mistakes),
    ]


def test_late_frames_are_dropped(camera, frames, monkeypatch):
    started, finish, update = threading.Event(), threading.Event(), live.Tracker.update

    def slowly(tracker, frame):
        started.set()
        finish.wait(60)
        return update(tracker, frame)

    monkeypatch.setattr(live.Tracker, "update", slowly)
    socket = camera()
    socket.send(frames[0])
    assert started.wait(60)
    for frame in frames[1:10]:
        socket.send(frame)
    for _ in range(2):  # after the second answer, the server has taken in all that went before
        assert socket.ping().wait(60)
    finish.set()
    assert [reply(socket)["frame"] for _ in range(2)] == [1, 10]


def test_a_bad_frame_costs_one_frame(camera, frames):
    socket, small = camera(), io.BytesIO()
    Image.new("RGB", (3, 2)).save(small, "PNG")
    socket.send("no such mode")
    socket.send(frames[0][:900])
    assert "damaged" in reply(socket)["error"]
    for frame, has_grid in ((frames[0], True), (small.getvalue(), False), (frames[1], True)):
        socket.send(frame)
        assert bool(reply(socket)["lattice"]) == has_grid


def test_cameras_are_limited(camera, monkeypatch):
    monkeypatch.setattr(live, "_places", threading.BoundedSemaphore(1))
    first = camera()
    first.send("freeze")
    assert reply(first)["frozen"]["photo"] is None
    with pytest.raises(ConnectionClosed, match="the limit"):
        camera().recv(60)


def test_read_check_solve_and_freeze(launch, open_page, frames, puzzle, tmp_path):
    (clip := tmp_path / "clip.mjpeg").write_bytes(b"".join(frames))
    flags = FAKE, ALLOW, f"--use-file-for-fake-video-capture={clip}"
    with launch(*flags) as browser, open_page(browser) as page:
        page.goto("/")
        page.get_by_role("button", name="Live camera").click()
        status = page.locator("#live footer p")
        expect(status).to_contain_text("Got it")
        assert [page.evaluate(COUNT, channel) for channel in (RED, BLUE)] == [0, 0]

        page.get_by_role("radio", name="Check").check()
        expect(status).to_contain_text("1 wrong: r4c1")
        assert page.evaluate(COUNT, RED) > 50
        assert page.evaluate(COUNT, BLUE) == 0

        page.get_by_role("radio", name="Solve").check()
        expect(status).to_contain_text("Solved")
        assert page.evaluate(COUNT, BLUE) > 500

        track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
        page.get_by_role("button", name="Freeze and edit").click()
        expect(page.locator("#photo")).to_be_visible()
        expect(page.locator(".given")).to_have_text(list(puzzle.givens.replace(".", "")))
        assert track.evaluate("track => track.readyState") == "ended"


def test_choosing_a_camera_and_freezing_with_no_grid(launch, open_page):
    with launch(f"{FAKE}=device-count=2", ALLOW) as browser, open_page(browser) as page:
        page.goto("/#live")
        (chosen,) = page.get_by_label("Camera", exact=True).select_option(index=1)
        expect(page.locator("#live footer p")).to_contain_text("Point the camera")
        in_use = "document.querySelector('video').srcObject.getTracks()[0].getSettings().deviceId"
        assert page.evaluate(in_use) == chosen
        page.get_by_role("button", name="Freeze and edit").click()
        expect(page.get_by_text("No grid was found")).to_be_visible()


@pytest.mark.parametrize(
    ("flags", "explanation"),
    [
        ((FAKE, f"{ALLOW}=deny"), "The camera is blocked"),
        ((f"{FAKE}=device-count=0", ALLOW), "No camera was found"),
    ],
)
def test_a_denied_or_missing_camera_is_explained(launch, open_page, flags, explanation):
    with launch(*flags) as browser, open_page(browser) as page:
        page.goto("/#live")
        expect(page.get_by_role("heading", name=explanation)).to_be_visible()
        page.get_by_role("button", name="Close the camera").click()
        expect(page.get_by_role("button", name="Live camera")).to_be_visible()
