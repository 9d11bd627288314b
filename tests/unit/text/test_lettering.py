"""From text and made-up outlines to stencils. Real fonts are tested in Blender."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.text.characters import split
from gridform.core.text.font_stack import FontStack
from gridform.core.text.forms import forms_of_pixels
from gridform.core.text.shapes import Shapes
from gridform.core.text.typesetting import Lettering, typeset
from support.bitmaps import counter_count, piece_count
from support.made_fonts import MadeFont, made_font


def contour(points):
    points = np.array(points, float)
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def box(left, bottom, right, top):
    return contour([(left, bottom), (right, bottom), (right, top), (left, top)])


def circle(radius):
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return contour(np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius + (0.31, 0.26))


def stack(data):
    return FontStack(MadeFont(data))


def hairline_font(**extra):
    """Strokes are 0.013 em thick, which is a tenth of a pixel at 8 rows."""
    stem, ring = box(0.081, 0, 0.094, 0.713), [circle(0.26), circle(0.247)[::-1, ::-1]]
    shapes = {
        "H": ([stem, box(0.541, 0, 0.554, 0.713), box(0.081, 0.37, 0.554, 0.383)], 0.64),
        "l": ([stem], 0.18),
        "o": (ring, 0.62),
        "x": (ring, 0.62),
        "p": ([box(0.05, -0.21, 0.063, 0.52), *ring], 0.62),
        " ": ([], 0.3),
    } | extra
    return stack(made_font(shapes))


def stencil(text, rows=12, font=None, **options):
    return typeset(split(text), font or hairline_font(), Lettering(rows, **options))


def test_contours_that_overlap_or_touch_fill_solid():
    hole = box(6, -1, 7, 2)[:, ::-1]
    segments = np.concatenate([box(0, 0, 2, 1), box(1, 0, 3, 1), box(3, 0, 4, 1), box(5, -2, 8, 3)])
    spans = Shapes.of([np.concatenate([segments, hole])]).scan(0.5, 1)
    assert list(zip(spans.start, spans.stop, strict=True)) == [(0, 4), (5, 6), (7, 8)]


def test_forms_agree_with_flood_fills():
    random = np.random.default_rng(0)
    pages = [np.pad(random.random((9, 11)) < random.random(), 1) for _ in range(100)]
    expected = [(piece_count(pixels), counter_count(pixels)) for pixels in pages]
    assert forms_of_pixels(np.array(pages)) == expected


@pytest.mark.parametrize("rows", [7, 8, 9, 10, 11, 12, 30])
def test_hairlines_do_not_drop_out(rows):
    for letter, counters in (("H", 0), ("o", 1), ("p", 1)):
        pixels = stencil(letter, rows).regions > 0
        assert (piece_count(pixels), counter_count(pixels)) == (1, counters)
    pixels = stencil("H", rows).regions > 0
    assert pixels.sum() == 2 * len(pixels) + pixels.shape[1] - 2


def test_hairlines_stay_joined_at_sizes_that_are_not_fitted():
    font = hairline_font()
    broken = [
        rows for rows in range(65, 90) if piece_count(stencil("Hop", rows, font).regions > 0) != 3
    ]
    assert not broken


def test_split_keeps_marks_and_joiners_with_their_letters():
    heart, thumb, flag = (
        "\u2764\ufe0f\u200d\U0001f525",
        "\U0001f44d\U0001f3fd",
        "\U0001f1ee\U0001f1f3",
    )
    text = f"\ufeffe\u0301q\u0323\tz \r\n\r\n{heart}{thumb}{flag}{flag}\x07"
    assert split(text) == [["\ufeffé", "q\u0323", *"    z"], [], [heart, thumb, flag, flag]]


def test_kerning_moves_letters_by_the_fonts_amount():
    letters = {letter: ([box(0.2, 0, 0.4, 0.7)], 0.6 + ord(letter) / 1000) for letter in "Hlxp"}
    plain, kerned = (stack(made_font(letters, rule)) for rule in ("", "pos uni0048 uni006C -1000;"))
    widths = [stencil("Hl", 100, font).regions.shape[1] for font in (plain, kerned)]
    assert widths[0] - widths[1] == 10


def test_characters_and_lines_are_numbered_from_zero_with_spaces_counted():
    attributes = stencil("H l\n\no").attributes
    assert attributes["character"].tolist() == [-1, 0, 2, 3]
    assert attributes["line"].tolist() == [-1, 0, 0, 2]


@pytest.mark.parametrize(("alignment", "share"), [("LEFT", 0), ("CENTER", 0.5), ("RIGHT", 1)])
def test_alignment(alignment, share):
    regions = stencil("l\nHHHH", alignment=alignment).regions
    column = np.flatnonzero((regions == 1).any(axis=0))
    assert column == pytest.approx([share * (regions.shape[1] - 1)], abs=0.5)


def test_spacing_and_boldness_are_in_voxels_and_ems():
    plain = stencil("lll").regions
    assert stencil("lll", letter_spacing=5).regions.shape[1] == plain.shape[1] + 10
    assert len(stencil("l\nl", line_spacing=2).regions) == len(plain) + 24
    bold = stencil("lll", boldness=2).regions
    assert piece_count(bold > 0) == 3
    assert (bold == 1).sum() == 3 * (len(plain) + 1)


def test_a_script_stays_joined_unless_it_is_cramped():
    font = hairline_font(_=([box(-0.02, 0.1, 0.52, 0.15)], 0.5))
    assert piece_count(stencil("___", 40, font).regions > 0) == 1
    assert piece_count(stencil("___", 6, font).regions > 0) == 3


def test_scribbles_in_place_of_glyphs_still_give_pixels():
    random = np.random.default_rng(5)

    def scribble():
        points = random.normal(size=(random.integers(2, 9), 2))
        points *= random.choice([0, 1e-7, 0.01, 0.3, 1, 5], 2)
        return contour(points.round(random.integers(9)).clip(-1.6, 1.6))

    for _ in range(300):
        shapes = {
            letter: ([scribble() for _ in range(random.integers(1, 3))], abs(random.normal()))
            for letter in "Hxlp"
        }
        rows, boldness = random.choice([1, 8, 12, 20, 70]), random.choice([0, 0, 3])
        font = hairline_font(**shapes)
        if all(map(font.first.draws, "Hxlp")):  # or it would take them from another font
            assert stencil("Hx lp", int(rows), font, boldness=boldness).regions.any()


@pytest.mark.parametrize(
    ("text", "options"),
    [("l" * 100_001, {}), ("H" * 99, {"rows": 2048}), ("ll", {"letter_spacing": 10**9})],
    ids=["characters", "rows", "spacing"],
)
def test_too_much_is_refused(text, options):
    with pytest.raises(GridformError, match="over the limit"):
        stencil(text, **options)
