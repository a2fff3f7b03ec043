"""The command that runs the web app."""

import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from nonet.files import describe

WARNING = """\
The browser will warn that the connection is not private, because nonet made its own certificate.
A live camera needs HTTPS, so choose Advanced or Show Details, and go on to the site. To be sure
that it is this computer, compare the certificate's SHA-256 fingerprint with
{}"""


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    lan: Annotated[
        bool, typer.Option("--lan", help="Serve phones on this network, with HTTPS and a token.")
    ] = False,
    address: Annotated[
        str | None, typer.Option(help="With --lan: which of this computer's addresses, or a name.")
    ] = None,
    cert: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Your own certificate, as PEM.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Its key, if in another file.")
    ] = None,
) -> None:
    """Run the web app: scan, fix, check and solve in a browser."""
    if address and not lan:
        raise typer.BadParameter("it needs --lan", param_hint="--address")
    if key and not cert:
        raise typer.BadParameter("it needs --cert", param_hint="--key")

    from nonet.web import lan as network
    from nonet.web import server
    from nonet.web.app import create_app

    host, *others = _lan_addresses(address) if lan else ["127.0.0.1"]
    try:
        listener = server.listen(host, port)
    except OSError as error:
        cause = describe(error).partition(" (")[0]
        raise typer.BadParameter(f"cannot listen on {host}:{port}: {cause}") from None

    token = secrets.token_urlsafe(16)
    made = network.certificate(host, Path(typer.get_app_dir("nonet"))) if lan and not cert else None
    app = create_app(frozenset({host}), token) if lan else create_app()
    try:
        running = server.configured(app, cert or made, key)
    except OSError:
        raise typer.BadParameter("not a PEM certificate and its key", param_hint="--cert") from None
    server.warm_up()

    link = f"{'https' if cert or made else 'http'}://{host}:{listener.getsockname()[1]}/"
    if lan:
        link += f"?token={token}"
        _invite(link, others)
    if made:
        _tell(WARNING.format(network.fingerprint(made)))
    _tell("Open this link in a browser. Ctrl-C stops the server.")
    print(link, flush=True)
    running.run([listener])


def _lan_addresses(chosen: str | None) -> list[str]:
    from nonet.web.lan import addresses

    if chosen == "0.0.0.0":
        raise typer.BadParameter("give the address that phones will use", param_hint="--address")
    if found := [chosen.lower()] if chosen else addresses():
        return found
    raise typer.BadParameter("no private network was found: join one, or give --address")


def _invite(link: str, other_addresses: list[str]) -> None:
    import segno

    segno.make(link).terminal(sys.stderr, compact=True, border=2)
    _tell("Scan the code with a phone on the same network. Whoever has it can use this server.")
    if other_addresses:
        _tell(f"If the phone cannot connect, try --address {' or '.join(other_addresses)}.")


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
