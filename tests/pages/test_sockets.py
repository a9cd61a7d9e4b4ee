import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from engine.cli.local_server import HOST, local_server

# Runs inside the server, and prints each open connection's TCP_NODELAY.
WATCHER = """
import os, socket, threading, time, psutil
def watch():
    for _ in range(600):
        time.sleep(0.1)
        for one in psutil.Process().net_connections("tcp"):
            if one.status == "ESTABLISHED":
                try:
                    with socket.fromfd(one.fd, one.family, one.type) as copy:
                        option = copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                except OSError:
                    continue
                print("port", one.raddr.port, bool(option), flush=True)
    os._exit(1)  # so that a test that gets no report fails, and does not hang
threading.Thread(target=watch, daemon=True).start()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="uvloop does not run on Windows")
def test_the_server_sends_each_message_without_delay(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    with (
        local_server(env={"PYTHONPATH": str(tmp_path)}, log=subprocess.PIPE) as server,
        closing(HTTPConnection(HOST, server.port, timeout=60)) as connection,
    ):
        # Half a request keeps the connection open once a whole one has shown that it is served.
        connection.request("GET", "/_stcore/health")
        connection.getresponse().read()
        connection.send(b"GET")
        ours = f"port {connection.sock.getsockname()[1]} ".encode()
        reports = (line for line in server.process.stdout if line.startswith(ours))
        assert next(reports).split()[-1] == b"True"
