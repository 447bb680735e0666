import pypdfium2
import pytest

from companion.cli import run


def test_the_kit_is_written_for_the_paper_and_the_players(tmp_path):
    out = tmp_path / "new folder" / "kit.PDF"
    assert run(["kit", str(out), "--paper", "Letter", "--players", "3", "--language", "FA"]) == 0
    pdf = pypdfium2.PdfDocument(out)
    assert len(pdf) == 13 and pdf[0].get_size() == pytest.approx((612, 792))
    assert pdf.get_metadata_value("Title").startswith("نه‌ردیفه")


def test_a_file_that_is_no_pdf_is_left_alone(tmp_path, capsys):
    photo = tmp_path / "table.jpg"
    photo.write_bytes(b"a photo")
    assert run(["kit", str(photo)]) == 2
    assert "not a PDF" in capsys.readouterr().err and photo.read_bytes() == b"a photo"


def test_a_place_that_cannot_be_written_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert run(["kit", str(tmp_path / "file" / "kit.pdf"), "--players", "2"]) == 2
    assert "Cannot write" in capsys.readouterr().err


@pytest.mark.long
def test_the_kits_rules_follow_its_house_option(tmp_path):
    def rules(*option):
        out = tmp_path / "kit.pdf"
        assert run(["kit", str(out), "--players", "2", *option]) == 0
        return " ".join(pypdfium2.PdfDocument(out.read_bytes())[1].get_textpage().get_text_bounded().split())

    assert "cell 9" in rules() and "cell 9" not in rules("--option", "window_fill=left")
