"""The command that runs the web app."""

from typing import Annotated

import typer


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Run the web app."""
    from nonet.web import server
    from nonet.web.app import create_app

    listener = server.listen("127.0.0.1", port)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    server.configured(create_app()).run([listener])
