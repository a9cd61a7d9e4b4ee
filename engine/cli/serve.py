"""Start Streamlit as a subprocess."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from ..errors import TokenglassError
from ..settings import LOCAL_VARIABLE, ROOT, is_loopback


def serve(host: str, port: int, *, hosted: bool) -> int:
    """Serve until interrupted, and return the server's exit status."""
    _check_can_listen(host, port)
    if host == "0.0.0.0":
        for address in network_addresses():
            print(f"Others on this network can open http://{address}:{port}", file=sys.stderr)
    with subprocess.Popen(command(host, port), env=environment(host, hosted=hosted)) as server:
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        signal.signal(signal.SIGINT, lambda *_: server.terminate())
        return server.wait()


def command(host: str, port: int, script: Path = ROOT / "app.py") -> list[str]:
    # Streamlit reads the rest of its settings from .streamlit/ beside app.py.
    options = [f"--server.address={host}", f"--server.port={port}"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *options]


def environment(host: str, *, hosted: bool) -> dict[str, str]:
    """Give the server's environment, which says whether someone at this machine is trusted."""
    local = not hosted and is_loopback(host)
    return os.environ | {LOCAL_VARIABLE: "1" if local else "0"}


def network_addresses() -> list[str]:
    """List this machine's addresses on its networks.

    Streamlit would find these only along with its public one, from an outside service.
    """
    addresses = (one for card in psutil.net_if_addrs().values() for one in card)
    ours = (one.address for one in addresses if one.family == socket.AF_INET)
    return [address for address in ours if not is_loopback(address)]


def _check_can_listen(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise TokenglassError(
            f"Cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}. "
            "Choose another --port or --host."
        ) from error
