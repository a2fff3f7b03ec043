import os
import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from nonet.web.app import create_app
from nonet.web.server import configured, listen

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60  # seconds: the first request may have to compile the solver
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def server():
    """The address of the app, running in this process, such as http://127.0.0.1:40001."""
    running = configured(create_app())
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium, with any further flags."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=path, args=[*OFFLINE, *flags]
        )


@pytest.fixture(scope="module")
def browser(launch):
    with launch() as browser:
        yield browser


@pytest.fixture
def open_page(server):
    """Opens a page that fails the test on a console error or a request to another site.

    A test that expects an error takes it out of `page.errors`.
    """

    @contextmanager
    def opened(browser, base_url=server, **options):
        with browser.new_context(base_url=base_url, **options) as context:
            page = context.new_page()
            page.set_default_timeout(1000 * PATIENCE)
            errors = page.errors = []
            own = (base_url, f"blob:{base_url}", "data:")
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            page.on("request", lambda sent: sent.url.startswith(own) or errors.append(sent.url))
            yield page
            assert errors == []

    return opened


@pytest.fixture
def page(browser, open_page):
    """Begin with `page.goto("/")`."""
    with open_page(browser) as page:
        yield page
