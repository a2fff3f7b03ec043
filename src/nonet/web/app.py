"""The application: its pages and routes, behind the guard."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from nonet.web import cooling, lab, live, routes, views
from nonet.web.guards import LOOPBACK, Guard

STATIC = Path(__file__).parent / "static"
PAGES = {"/": "index.html", "/lab": "lab.html", "/cooling": "cooling.html"}

mimetypes.add_type("text/javascript", ".js")  # the Windows registry often says text/plain


def create_app(hosts: frozenset[str] = LOOPBACK, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="nonet",
        version=version("nonet"),
        summary="Read a Sudoku from a picture, a PDF or text; solve, check, hint at or export it.",
        # FastAPI's own documentation pages load from other sites, and a setting in the
        # environment would have it report every request to one.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        exception_handlers={RequestValidationError: _invalid},
    )
    app.add_middleware(Guard, hosts=hosts, token=token)
    for router in (routes.router, views.router, live.router, lab.router, cooling.router):
        app.include_router(router)
    for path in PAGES:
        app.add_route(path, _page, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


async def _page(request: Request) -> FileResponse:
    return FileResponse(STATIC / PAGES[request.url.path])


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """One sentence, like every other refusal, and no echo of what was sent."""
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
    detail = f"{field}: {first['msg'].removeprefix('Value error, ')}"
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)
