import os
import socket
import sys

import pytest

from pages.server.sockets import send_without_delay


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not name a process's sockets")
def test_later_connections_send_without_delay_and_the_server_still_does_not_block():
    with socket.create_server(("127.0.0.1", 0)) as server:

        def delays():
            with socket.create_connection(server.getsockname()), server.accept()[0] as accepted:
                return not accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

        server.settimeout(30)
        assert delays()
        send_without_delay()
        assert not delays()
        assert not os.get_blocking(server.fileno())
