import struct
import zlib
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from serialist.books.book import Unusable
from serialist.books.cover import draw_cover
from serialist.books.pictures import prepare
from tests.books.samples import DRAWING, bitmap


def opened(picture):
    return Image.open(BytesIO(picture.data))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
def test_ordinary_images_are_kept_as_they_are(kind):
    assert prepare(bitmap(kind)).data == bitmap(kind)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_half_an_image_is_unusable(kind):
    data = bitmap(kind, (300, 300))
    assert isinstance(prepare(data[: len(data) // 2]), Unusable)


@pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [7000, 10_000, 60_000])
def test_a_huge_image_is_refused_from_its_header(side):
    data = bytearray(bitmap("PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    assert prepare(bytes(data)) == Unusable("the image has too many pixels")


def test_a_huge_photograph_is_shrunk():
    assert opened(prepare(bitmap("JPEG", (6400, 4000), "L"))).size == (3200, 2000)


def test_eink_is_grey_and_fits_the_screen_but_a_strip_keeps_its_length():
    page = opened(prepare(bitmap("PNG", (1500, 2896), "RGBA"), eink=True))
    assert (page.mode, page.size) == ("L", (750, 1448))
    assert opened(prepare(bitmap("JPEG", (400, 5000)), eink=True)).size == (400, 5000)


def test_a_drawing_keeps_its_shapes_and_loses_the_rest():
    data = prepare(DRAWING).data
    root = ElementTree.fromstring(data)
    assert [len(root.findall(f".//{{*}}{name}")) for name in ("rect", "use", "stop")] == [2, 1, 1]
    assert "".join(root.find(".//{*}text").itertext()) == "a < b"
    assert b"fill:url(#g)" in data and b".a{fill:red}" in data
    assert not any(word in data for word in (b"a()", b".example", b"gone", b"editor", b"rich"))


@pytest.mark.parametrize("value", ["image-set('#a' 1x, '//far.example/a' 2x)", "src('//far.example/a')"])
def test_a_drawings_style_can_name_no_other_file(value):
    drawing = f"""<svg xmlns="http://www.w3.org/2000/svg"><rect id="a" style="fill:red;mask:{value}"/></svg>"""
    data = prepare(drawing.encode()).data
    assert b"fill:red" in data and b".example" not in data


def test_a_drawing_with_growing_entities_is_unusable():
    assert isinstance(prepare(b'<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><svg>&b;</svg>'), Unusable)


def test_a_cover_is_a_bitmap_when_the_font_can_letter_it():
    assert opened(draw_cover("The Ferryman’s " + "Long " * 200, "Ann")).size == (600, 900)


@pytest.mark.parametrize("title", ["塩の道を行く者たちの長い長い物語", "Соляная дорога", "طريق الملح"])
def test_other_covers_keep_their_title_as_text(title):
    drawing = ElementTree.fromstring(draw_cover(title, None).data)
    assert "".join(drawing.itertext()).replace(" ", "") == title.replace(" ", "")
