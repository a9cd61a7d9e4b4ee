import gzip

import pytest

from engine.errors import TokenglassError
from engine.files.text import decode_file

WESTERN = "Un café, s’il vous plaît: 3 €.\r\nGrüße aus Köln\n"


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        (WESTERN, "utf-8", "UTF-8"),
        (WESTERN, "utf-8-sig", "UTF-8"),
        ("\x1b[32mok\x1b[0m café\n" * 9, "utf-8", "UTF-8"),
        ("\x1b[32mok\x1b[0m\n" * 9, "utf-8", "UTF-8"),
        ("a\x01b\x01c\n" * 9, "utf-8", "UTF-8"),
        ("ID3 tags\n", "utf-8", "UTF-8"),
        ("Plain words, with no accent.\n", "utf-16-le", "UTF-16"),
        ("こんにちは、世界。", "iso2022_jp", "ISO2022_JP"),
        (WESTERN, "utf-16", "UTF-16"),
        (WESTERN, "utf-16-le", "UTF-16"),
        (WESTERN, "cp1252", "Windows-1252"),
        (WESTERN + "\0", "utf-8", "UTF-8"),
        ("Её зовут Анна, и она каждый день гуляет в большом парке.", "cp1251", "Windows-1251"),
        ("Достопримечательности города", "utf-16-le", "UTF-16"),
        ("Un café crème", "cp1252", "Windows-1252"),
        ("Máme tři děti a bydlíme v Brně.", "cp1250", "Windows-1250"),
        ("Köszönöm a segítséget. Holnap találkozunk az első órán.", "cp1250", "Windows-1250"),
        ("Dziękuję za pomoc. Do zobaczenia jutro w szkole.", "cp1250", "Windows-1250"),
        ("Yarın sabah işe gidiyorum, akşam görüşürüz.", "cp1254", "Windows-1254"),
        (
            "Сегодня хорошая погода, и мы пойдём гулять в парк после обеда.",
            "cp1251",
            "Windows-1251",
        ),
        ("Zażółć gęślą jaźń, a potem przyjdź do mnie na ciepłą herbatę.", "cp1250", "Windows-1250"),
        ("今日はとても良い天気なので、公園へ散歩に行きましょう。", "cp932", "Windows-932"),
    ],
)
def test_text_is_read_as_it_was_saved(text, encoding, named):
    file = decode_file("f", text.encode(encoding))
    assert file.text == text
    assert file.how_read.startswith(named)
    assert file.guessed == (encoding not in ("utf-8", "utf-8-sig", "utf-16"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (gzip.compress(WESTERN.encode(), mtime=0), "binary"),
        ("é\n".encode() + "é".encode("cp1252"), "mixes encodings"),
        ("é".encode() + b"a" * 200_000 + "é".encode("cp1252"), "mixes encodings"),
        ("Привет, как дела? Всё хорошо.\n".encode() * 5 + b"\xff", "as UTF-8 to its end"),
        ("Où est le café ?\n".encode() * 20 + b"caf\xe9\n", "as UTF-8 to its end"),
        ("你好，世界。".encode() + b"\xa0" + "我们去公园。".encode(), "as UTF-8 to its end"),
    ],
    ids=["png", "gzip", "mixed", "mixed far apart", "bad last byte", "bad line", "bad byte"],
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(TokenglassError, match=cause):
        decode_file("f", data)


def test_a_code_page_is_found_after_any_length_of_ascii():
    text = "Hello, world.\n" * 30_000 + "Máme tři děti a bydlíme v Brně."
    assert decode_file("f", text.encode("cp1250")).text == text


def test_a_named_encoding_overrules_the_guess():
    assert decode_file("f", b"caf\xe9", "cp1251").text == "cafй"
    assert decode_file("f", "é".encode("utf-8-sig"), "utf-8").text == "é"
    for unknown in ("klingon", "zip", "\0"):
        with pytest.raises(TokenglassError, match="no such encoding"):
            decode_file("f", b"a", unknown)
