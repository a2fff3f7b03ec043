import os
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nonet.cli.app import app
from nonet.web import lan


@contextmanager
def serving(*options, **environment):
    command = [sys.executable, "-m", "nonet", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:
        run = SimpleNamespace(link=process.stdout.readline().strip())
        try:
            assert run.link, process.stderr.read()
            yield run
        finally:
            process.terminate()
            run.messages = process.stderr.read()


@pytest.fixture(scope="module")
def phones(tmp_path_factory):
    """A server for phones, on loopback."""
    home = tmp_path_factory.mktemp("home")
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(home))
    with serving("--lan", "--address", "127.0.0.1", **folders) as run:
        run.site, run.token = run.link.split("/?token=")
        run.trust = ssl.create_default_context(cafile=next(home.rglob("*.pem")))
        yield run
    assert "█" in run.messages  # the QR code
    assert lan.fingerprint(next(home.rglob("*.pem"))) in run.messages
    assert "Traceback" not in run.messages


def test_by_default_it_listens_on_loopback_and_reports_to_nobody(newspaper):
    reports = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            reports.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        with serving(
            FASTAPI_OTEL_AUTO_CONFIGURE="true",
            OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{collector.server_port}",
        ) as run:
            assert run.link.startswith("http://127.0.0.1:")
            answer = httpx.post(f"{run.link}api/solve", content=newspaper.givens, trust_env=False)
            assert answer.json()["solution"] == newspaper.solution
        collector.shutdown()
    assert reports == []
    assert "telemetry" not in run.messages  # with no exporter installed, a try would be logged


def test_every_request_needs_the_token(phones):
    with httpx.Client(base_url=phones.site, verify=phones.trust, trust_env=False) as client:
        for path in ("/", "/lab", "/static/style.css", "/openapi.json", "/?token=é", "/?token="):
            assert client.get(path).status_code == 401
        assert client.post("/api/scan").status_code == 401
        bearer = {"authorization": f"Bearer {phones.token}"}
        assert client.post("/api/scan", headers=bearer).status_code == 200
        assert client.get("/", headers=bearer | {"host": "other.example"}).status_code == 400
    live = f"wss{phones.site[5:]}/app/live"
    with pytest.raises(InvalidStatus, match="403"):
        connect(live, ssl=phones.trust, proxy=None)
    with connect(live, ssl=phones.trust, proxy=None, additional_headers=bearer) as camera:
        camera.send("freeze")
        assert "frozen" in camera.recv(60)


def test_the_printed_link_opens_the_app(phones, browser, open_page):
    with open_page(browser, phones.site, ignore_https_errors=True) as page:
        page.goto(phones.link)
        assert page.url == f"{phones.site}/"
        assert page.evaluate("[isSecureContext, document.cookie]") == [True, ""]
        page.get_by_role("button", name="Newspaper").click()
        expect(page.locator("#r1c2")).to_have_text("3")


def test_a_certificate_of_ones_own(tmp_path):
    both = lan.certificate("localhost", tmp_path).read_text()
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    split = both.index("-----BEGIN PRIVATE")
    cert.write_text(both[:split])
    key.write_text(both[split:])
    with serving("--lan", "--address", "localhost", "--cert", cert, "--key", key) as run:
        trust = ssl.create_default_context(cafile=cert)
        assert httpx.get(run.link, verify=trust, trust_env=False).status_code == 303
    assert "warn" not in run.messages


def test_the_certificate_is_private_and_kept_until_it_runs_out(tmp_path, monkeypatch):
    path = lan.certificate("127.0.0.1", tmp_path)
    first = lan.fingerprint(path)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert lan.fingerprint(lan.certificate("127.0.0.1", tmp_path)) == first
    monkeypatch.setattr(lan, "MARGIN", timedelta(days=366))
    assert lan.fingerprint(lan.certificate("127.0.0.1", tmp_path)) != first


def test_a_home_network_is_chosen_first_and_a_public_address_never(monkeypatch):
    held = {"a": "172.17.0.1", "b": "203.0.113.5", "c": "192.168.1.9", "off": "192.168.2.2"}
    found = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in held.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in held}
    monkeypatch.setattr(lan.psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(lan.psutil, "net_if_stats", lambda: states)
    assert lan.addresses() == ["192.168.1.9", "172.17.0.1"]


def test_bad_usage_names_its_cause(monkeypatch):
    monkeypatch.setattr(lan, "addresses", list)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, cause in {
            ("--port", str(taken.getsockname()[1])): "cannot listen",
            ("--address", "127.0.0.1"): "needs --lan",
            ("--key", __file__): "needs --cert",
            ("--port", "0", "--cert", __file__): "not a PEM",
            ("--lan",): "no private network",
        }.items():
            done = CliRunner().invoke(app, ["serve", *options])
            assert (done.exit_code, cause in done.output) == (2, True), done.output
