"""Send each message at once.

Streamlit makes its socket in a way that leaves Nagle's algorithm on. The later messages of a rerun
then wait for the browser to acknowledge the first, which it may put off for 40 ms.
"""

import socket
from contextlib import suppress

import psutil


def send_without_delay() -> None:
    """Connections inherit the option from the socket that accepts them. Windows names no socket."""
    with suppress(psutil.Error, OSError):
        for one in psutil.Process().net_connections("tcp"):
            if one.fd >= 0:
                with socket.fromfd(one.fd, one.family, one.type) as copy:
                    copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
