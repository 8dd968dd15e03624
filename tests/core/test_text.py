import pytest

from golem.core.errors import BadInput
from golem.core.text import read_text

TEXT = 'goal = "Ein Café für Jürgen \u2013 it\u2019s groß"\n# second\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    (tmp_path / "file").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(
    "data",
    [
        "дом".encode("cp1251"),
        "řeka".encode("cp1250"),
        "très".encode("cp1252"),  # also Czech trčs
        "café".encode("mac-roman"),
        "señor".encode("mac-roman"),
        "schön".encode("cp850"),
        "家".encode("shift-jis"),
        "café ".encode() + "café".encode("cp1252"),
    ],
)
def test_an_encoding_that_would_be_a_guess_is_refused_with_the_line(tmp_path, data):
    (tmp_path / "file").write_bytes(b"first\r\n" + data)
    with pytest.raises(BadInput, match=r"file:2: .*Save the file as UTF-8"):
        read_text(tmp_path / "file")


def test_utf_16_that_is_cut_short_is_named(tmp_path):
    (tmp_path / "file").write_bytes(TEXT.encode("utf-16")[:-1])
    with pytest.raises(BadInput, match="UTF-16 that is cut short"):
        read_text(tmp_path / "file")
