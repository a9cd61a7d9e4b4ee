"""The routes and middleware that the app adds to Streamlit's server."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from engine import limits
from engine.cli.local_server import HOST, local_server

UPLOAD = f"/tokenglass-uploads/{'0' * 32}"


@pytest.fixture(scope="module")
def ask():
    def request(method, path, body=None, **headers):
        with closing(HTTPConnection(HOST, server.port, timeout=60)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    with local_server() as server:
        yield request


def test_the_index_page_names_the_apps_files(ask):
    status, page = ask("GET", "/", accept="text/html")
    assert status == 200 and page.rstrip().endswith("</html>")
    assert "core/store.js" in page.partition("</head>")[0]


def test_an_upload_is_taken_and_dropped(ask):
    assert ask("PUT", UPLOAD, b"hello") == ask("DELETE", UPLOAD) == (204, "")


@pytest.mark.parametrize(("path", "noun"), [(UPLOAD, "file"), ("/tokenglass-gif", "animation")])
def test_a_body_over_the_limit_is_refused_before_it_is_sent(ask, path, noun):
    stated = {"content-length": str(limits.LARGEST_UPLOAD_BYTES + 1)}
    assert ask("PUT", path, **stated) == (413, f"The {noun} is too large for this server.")


def test_damaged_frames_get_a_plain_message(ask):
    assert ask("PUT", "/tokenglass-gif", b"a\nb") == (422, "The frames arrived damaged. Try again.")
