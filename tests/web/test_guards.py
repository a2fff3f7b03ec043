import http.client
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nonet.web import guards, uploads, workers


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example:80", "127.0.0.1.x", ""])
def test_a_foreign_host_is_refused(client, host):
    assert client.get("/", headers={"host": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "[::1]:8000"])
def test_loopback_goes_by_several_names(client, host):
    assert client.get("/", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_a_foreign_origin_is_refused(server, client, origin):
    assert client.post("/api/scan", headers={"origin": origin}).status_code == 403
    assert client.post("/api/scan", headers={"origin": server}).status_code == 200
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{server[4:]}/app/live", origin=origin, proxy=None)


def test_pages_may_load_nothing_from_elsewhere(client):
    for path in ("/", "/static/common.js", "/missing"):
        assert "default-src 'self'" in client.get(path).headers["content-security-policy"]


@pytest.mark.parametrize(
    ("kind", "limit"),
    [("image/png", guards.MAX_UPLOAD_BYTES), ("application/json", guards.MAX_TEXT_BYTES)],
)
def test_a_large_body_is_refused_before_any_of_it_is_sent(server, kind, limit):
    connection = http.client.HTTPConnection(server.removeprefix("http://"), timeout=30)
    headers = {"content-type": kind, "content-length": limit + 1}
    connection.request("POST", "/api/solve", headers=headers)
    response = connection.getresponse()
    assert response.status == 413
    assert f"{limit // 10**6} MB" in response.read().decode()
    connection.close()


def test_a_body_of_undeclared_size_is_refused_before_it_ends(server, monkeypatch):
    monkeypatch.setattr(guards, "MAX_UPLOAD_BYTES", 1000)
    connection = http.client.HTTPConnection(server.removeprefix("http://"), timeout=30)
    connection.request("POST", "/api/scan", headers={"transfer-encoding": "chunked"})
    connection.send(b"800\r\n" + bytes(0x800) + b"\r\n")
    assert connection.getresponse().status == 413
    connection.close()


def test_a_stalled_upload_gives_up_its_place(server, client, monkeypatch):
    monkeypatch.setattr(uploads, "UPLOAD_TIME_LIMIT", 0.2)
    monkeypatch.setattr(uploads, "_places", threading.BoundedSemaphore(1))
    connection = http.client.HTTPConnection(server.removeprefix("http://"), timeout=30)
    connection.request("POST", "/api/scan", headers={"content-length": 10})
    assert connection.getresponse().status == 408
    connection.close()
    assert client.post("/api/scan").status_code == 200


def test_slow_work_is_bounded_and_blocks_no_page(client, monkeypatch):
    started, finish = threading.Event(), threading.Event()
    monkeypatch.setattr(uploads, "read", lambda *_: started.set() or finish.wait(60))
    monkeypatch.setattr(workers, "_places", places := threading.BoundedSemaphore(1))
    monkeypatch.setattr(workers, "TIME_LIMIT", 0.5)
    with ThreadPoolExecutor(1) as visitor:
        slow = visitor.submit(client.post, "/api/scan")
        assert started.wait(60)
        assert client.get("/").status_code == 200
        assert slow.result().status_code == 504
    refused = client.post("/api/scan")  # the late job still holds its place
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    finish.set()
    assert places.acquire(timeout=60)
