"""The QR code of a link, for the Share dialogs."""

from .props import QrCode

# The most that a QR code holds.
_MOST_BYTES = 2953


def qr_code(link: str) -> QrCode | None:
    """Make a link's QR code, unless the link is empty or too long for one."""
    if not 0 < len(link.encode("utf-8", "replace")) <= _MOST_BYTES:
        return None
    import segno

    # The lowest error correction gives the fewest and largest squares, which carry furthest.
    modules = segno.make_qr(link, error="L").matrix_iter()
    return {"link": link, "rows": ["".join(map(str, row)) for row in modules]}
