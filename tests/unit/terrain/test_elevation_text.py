"""Text grids, point lists and matrices, as people save them."""

import re

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.core.terrain.units import DEGREES, METRES, US_FEET, WEB_MERCATOR
from gridform.formats.elevation.reading import read_elevation
from support.elevations import GEOGCS, damaged, esri, hills, points, projected, rows_of
from support.tables import CSV, HEIGHTS, NORTHINGS, XYZ, indexed

ESRI, BODY = esri(HEIGHTS), rows_of(HEIGHTS)
GRASS = "north: 4000150\nsouth: 4000000\neast: 500210\nwest: 500000\nrows: 5\ncols: 7\n"
SURFER = "DSAA\n7 5\n500015 500195\n4000015 4000135\n0 900\n" + rows_of(HEIGHTS[::-1])


EASTINGS = 500_015 + 30 * np.arange(7)
BY_Y = rows_of([EASTINGS], ","), rows_of(np.column_stack([NORTHINGS, HEIGHTS])[::-1], ",")
BY_X = rows_of([NORTHINGS[::-1]], ","), rows_of(np.column_stack([EASTINGS, HEIGHTS[::-1].T]), ",")


def european(text):
    return text.replace(",", ";").replace(".", ",")


HABITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "title": lambda text: "Survey of the north ridge, 2019\n\n" + text,
    "latin-1 title": lambda text: "Höhen\n".encode("latin-1") + text.encode(),
    "comments": lambda text: "# 1 2 3\n" + text + "# end\n",
    "upper case": str.upper,
    "tabs": lambda text: text.replace(" ", "\t"),
    "dos end mark": lambda text: text + "\x1a",
}
PLACED = {
    "esri": ESRI,
    "esri keys reversed": "".join(ESRI.splitlines(True)[4::-1]) + BODY,
    "esri centres": esri(HEIGHTS, 500_015, 4_000_015).replace("corner", "center"),
    "esri dx dy": ESRI.replace("cellsize 30", "dx 30\ndy 30"),
    "esri wrapped": ESRI.replace(BODY, rows_of(HEIGHTS.reshape(7, 5))),
    "esri decimal commas": ESRI.replace(".", ","),
    "esri from a spreadsheet": re.sub(r"(?m)^([a-z].*)", r"\1,,,,,", ESRI.replace(" ", ",")),
    "esri from a european one": european(ESRI.replace(" ", ",")),
    "grass": GRASS + "type: float\n" + BODY,
    "grass multiplier": GRASS + "multiplier: 0.25\n" + rows_of(4 * HEIGHTS),
    "geoclaw": "7 ncols\n5 nrows\n500015 xlower\n4000015 ylower\n30 cellsize\n" + BODY,
    "xyz": XYZ,
    "xyz counted": "35\n" + XYZ,
    "xyz shuffled": rows_of(np.random.default_rng(1).permutation(points(HEIGHTS))),
    "xyz decimal commas": XYZ.replace(".", ","),
    "xyz csv": "x,y,z\n" + XYZ.replace(" ", ","),
    "xyz comma and space": XYZ.replace(" ", ", "),
    "xyz european": european("X,Y,Z\n" + XYZ.replace(" ", ",")),
    "xyz other order": "Elevation,Northing,Easting\n" + rows_of(points(HEIGHTS)[:, ::-1], ","),
    "xyz units row": "z,y,x\nm,-,-\n" + rows_of(points(HEIGHTS)[:, ::-1], ","),
    "xyz pandas": ",x,y,z\n" + indexed(XYZ.replace(" ", ",")),
    "xyz arcgis": "OID,pointid,grid_code,POINT_X,POINT_Y\n"
    + indexed(indexed(rows_of(points(HEIGHTS)[:, [2, 0, 1]], ","), 1)),
    "xyz qgis": "X,Y,fid,VALUE\n" + rows_of(np.insert(points(HEIGHTS), 2, range(7, 42), 1), ","),
    "xyz numbered": indexed(XYZ.replace(" ", ","), 1),
    "xyz labelled": indexed(XYZ.replace(" ", ","), label="P{}"),
    "xyz more columns": XYZ.replace("\n", " 255 0 ground\n"),
    "xyz numpy header": "# y, x, z\n" + rows_of(points(HEIGHTS)[:, [1, 0, 2]]),
    "xyz abbreviated": "Elev.,YCoord,XCoord\n" + rows_of(points(HEIGHTS)[:, ::-1], ","),
    "xyz named at the end": "dem,utm_y,utm_x\n" + rows_of(points(HEIGHTS)[:, ::-1], ","),
    "xyz spaced units": "Z (m) Northing (m) Easting (m)\n" + rows_of(points(HEIGHTS)[:, ::-1]),
    "xyz surveyed": "P,N,E,Z\n" + indexed(rows_of(points(HEIGHTS)[:, [1, 0, 2]], ","), 1),
    "xyz surveyed heights": "N (m),E (m),H\n" + rows_of(points(HEIGHTS)[:, [1, 0, 2]], ","),
    "xyz index with gaps": ",x,y,band_data\n" + indexed(XYZ.replace(" ", ","), label="{}7"),
    "matrix with no corner": " "
    + rows_of([500_015 + 30 * np.arange(7)])
    + rows_of(np.column_stack([NORTHINGS, HEIGHTS])),
    "matrix with coordinates": ","
    + rows_of([500_015 + 30 * np.arange(7)], ",")
    + rows_of(np.column_stack([4_000_015 + 30 * np.arange(5), HEIGHTS[::-1]]), ","),
    "pivot by y": "y,{}{}".format(*BY_Y),
    "pivot by x": "x,{}{}".format(*BY_X),
    "pivot by x, with both named": "Easting (m)\\Northing (m),{}{}".format(*BY_X),
}
MATRICES = {
    "csv": CSV,
    "spaces": BODY,
    "european": european(CSV),
    "pipes": CSV.replace(",", "|"),
    "header": "V1,V2,V3,V4,V5,V6,V7\n" + CSV,
    "numbered header": "0,1,2,3,4,5,6\n" + CSV,
    "pandas": ",0,1,2,3,4,5,6\n" + indexed(CSV),
    "r": '"","a","b","c","d","e","f","g"\n' + indexed(CSV, 1, '"{}"'),
    "r table": "a,b,c,d,e,f,g\n" + indexed(CSV, 1),
    "zero corner": "0,1,2,3,4,5,6,7\n" + indexed(CSV, 1),
    "y alone, from the south": "northing,a,b,c,d,e,f,g\n"
    + rows_of(np.column_stack([NORTHINGS, HEIGHTS])[::-1], ","),
    "pandas with spaces": " 0 1 2 3 4 5 6\n" + indexed(CSV).replace(",", " "),
    "index": indexed(CSV, 1),
    "labels": indexed(CSV, label="r{}"),
    "named corner": "row,1,2,3,4,5,6,7\n" + indexed(CSV, 1),
    "named corner, trailing commas": ("row,1,2,3,4,5,6,7\n" + indexed(CSV, 1)).replace("\n", ",\n"),
    "named corner over labels": "row,1,2,3,4,5,6,7\n" + indexed(CSV, label="r{}"),
    "numbered header from column b": indexed("0,1,2,3,4,5,6\n" + CSV, label=""),
    "index from column c": indexed(indexed(CSV, 1), label=","),
    "trailing commas": CSV.replace("\n", ",\n"),
    "spreadsheet": "Heights,,,,,,\n,,,,,,\n" + CSV + ",,,,,,\nSource: a survey,,,,,,\n",
    "quoted decimal commas": re.sub(r"(\d+)\.25", r'"\1,25"', CSV),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("form", PLACED)
def test_grids_and_points_keep_their_heights_and_place(read, form, habit):
    elevation = read(HABITS[habit](PLACED[form]))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((30, 30), (500_015, 4_000_135))


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("form", MATRICES)
def test_matrices_keep_their_heights(read, form, habit):
    elevation = read(HABITS[habit](MATRICES[form]))
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert elevation.cell is None


def test_a_corner_that_names_only_x_is_pointed_out(read):
    assert "x runs down the side" in read(PLACED["pivot by x"]).notes[-1]


def test_a_row_of_points_that_looks_like_coordinates_keeps_the_names(read):
    text = "name,z,y,x\nA,30,20,10\nB,31,20,15\nC,32,25,10\nD,33,25,15\n"
    assert read(text).heights.tolist() == [[32, 33], [30, 31]]


@pytest.mark.parametrize("source", ["3DEP", "30m"])
def test_a_column_about_the_heights_is_not_the_heights(read, source):
    text = "x,y,value,dem_source\n" + XYZ.replace(" ", ",").replace("\n", f",{source}\n")
    np.testing.assert_array_equal(read(text).heights, HEIGHTS)


def test_the_letters_of_a_spreadsheet_are_not_east_and_north(read):
    text = ",".join("ABCDEFGHIJKLMNOP") + "\n" + rows_of(hills(16, 5), ",")
    np.testing.assert_array_equal(read(text).heights, hills(16, 5))


def test_the_lowest_32_bit_number_is_no_data(read):
    heights = read(XYZ.replace(str(HEIGHTS[2, 3]), "-2147483648")).without_usual_no_data().heights
    np.testing.assert_array_equal(heights, np.where(HEIGHTS[2, 3] == HEIGHTS, np.nan, HEIGHTS))


def test_surfer_starts_in_the_south(read):
    elevation = read(SURFER)
    np.testing.assert_array_equal(elevation.heights, HEIGHTS)
    assert (elevation.cell, elevation.north_west) == ((30, 30), (500_015, 4_000_135))


def test_the_table_setting_overrides_the_guess(read):
    assert read(XYZ, table="MATRIX").heights.shape == (35, 3)
    assert read(MATRICES["numbered header"], table="MATRIX").heights.shape == (6, 7)


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        (esri(HEIGHTS, extra="NODATA_value -1.1\n"), "-1.1"),
        (ESRI, "NaN"),
        (ESRI, "-3.4028235e+38"),
        (ESRI, "1e999"),
        (GRASS + "null: *\n" + BODY, "*"),
        (SURFER, "1.70141e38"),
        (CSV, ""),
        (CSV, "NA"),
        (CSV, "#N/A"),
        (CSV.replace(",", "\t"), ""),
        (XYZ, "nan"),
        (XYZ.replace(" ", ","), ""),
    ],
)
@pytest.mark.parametrize("place", [(0, 0), (2, 3), (4, 6)])
def test_no_data_is_a_hole(read, text, marker, place):
    value = HEIGHTS[place]
    wanted = np.where(value == HEIGHTS, np.nan, HEIGHTS)
    np.testing.assert_array_equal(read(text.replace(str(value), marker)).heights, wanted)


def test_grass_angles_are_degrees(read):
    header = "north: 44:30N\nsouth: 44N\neast: 71:18W\nwest: 72:00:00W\nrows: 5\ncols: 7\n"
    elevation = read(header + BODY)
    assert elevation.unit == DEGREES
    assert (*elevation.cell, *elevation.north_west) == pytest.approx((0.1, 0.1, -71.95, 44.45))


PLANE = projected("Kentucky", "Foot_US", 0.3048006096012192)
UPWARD = 'VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],UNIT["Meter",1.0]]'
WEB = projected("WGS_1984_Web_Mercator_Auxiliary_Sphere", "Meter", 1, "Mercator_Auxiliary_Sphere")


@pytest.mark.parametrize(
    ("prj", "units"),
    [
        (GEOGCS, (DEGREES, None)),
        (PLANE, (US_FEET, None)),
        (f"{PLANE},{UPWARD}", (US_FEET, METRES)),
        (WEB, (WEB_MERCATOR, None)),
        (
            "Projection STATEPLANE\nFipszone 1601\nDatum NAD83\nZunits METERS\nUnits FEET\n",
            (US_FEET, METRES),
        ),
        ("Projection UTM\nZone 10\nDatum NAD83\nZunits NO\nUnits METERS\n", (METRES, None)),
    ],
)
def test_a_prj_file_gives_units(read, tmp_path, prj, units):
    (tmp_path / "ground.prj").write_text(prj)
    elevation = read(ESRI)
    assert (elevation.unit, elevation.height_unit) == units


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("Dear reader,\nhello\n", "found no rows of numbers"),
        (CSV.encode("utf-16"), "neither UTF-8 text"),
        (b"PK\3\4", "Save it as GeoTIFF, PNG or CSV"),
        (ESRI.rsplit("\n", 2)[0], r"cut off: expected 35 heights \(7 × 5\), found 28"),
        (ESRI + "1 2", "expected 35 heights .* found 37"),
        (ESRI.replace("nrows 5\n", ""), "the header has no nrows"),
        (ESRI.replace("nrows 5", "nrows 2.5"), "the header gives 2.5 rows"),
        (ESRI.replace("cellsize 30", "cellsize 0"), "the cell size is 0 by 0"),
        (ESRI.replace("cellsize 30", "cellsize thirty"), "line 5: 'thirty' is not a number"),
        (ESRI.replace(str(HEIGHTS[2, 3]), "4o4"), "line 8: '4o4' is not a number"),
        (ESRI.replace(str(HEIGHTS[0, 0]), "4o4"), "line 6: '4o4' is not a number"),
        (CSV.replace(str(HEIGHTS[0, 3]), "4o4"), "line 1: '4o4' is not a number"),
        (CSV.replace(str(HEIGHTS[2, 0]), "#DIV/0!"), "line 3: '#DIV/0!' is not a number"),
        ('"1,987.5",990,980\n"1,990.5",991,981\n', "line 1: '1,987.5' is not a .* Decimal Mark"),
        ("1,2,3,4,5,6\n" + CSV, "line 2: expected 6 values, found 7"),
        (
            "id,x,y,z\n" + indexed(XYZ.replace(" ", ",")).replace("\n", " m\n"),
            "needs three columns",
        ),
        ("x,y\n1,2\n3,4\n", "needs three columns"),
        (",x,y\n" + indexed(rows_of(points(HEIGHTS)[:, :2], ",")), "needs three columns"),
        (f"y{PLACED['matrix with coordinates']}Total,1,2,3,4,5,6,7", "line 7: 'Total' is not"),
        (CSV.rsplit(",", 2)[0], "line 5: expected 7 values, found 5"),
        (CSV.rsplit(",", 6)[0], "line 5: expected 7 values, found 1"),
        ("35\n" + rows_of(points(HEIGHTS)[:28]), "cut off: expected 35 points, found 28"),
        (rows_of(points(HEIGHTS)[:31]), r"cut off: expected 35 points, found 31"),
        (XYZ + "500015 4000015 1\n", r"two heights at \(500015, 4000015\)"),
        (rows_of(np.random.default_rng(0).random((99, 3))), "do not lie on a regular grid"),
        ('987,"1,012"\n990,"1,020"\n', "'1,012' could be a decimal or thousands"),
        ("987\t1,012\n9,900\t10,020\n", "'1,012' could be a decimal"),
        (
            "x,y,Elevation (m)\n" + XYZ.replace(" ", ",").replace("\n", " m\n"),
            "needs three columns",
        ),
        ('x,y,z\n"325,000","673,000",100.5\n"325,050","673,000",99\n', "'325,000' could be a"),
        ("x;y;z\n325.000;673.000;100,5\n325.050;673.000;99\n", "'325.000' could be a"),
        ("x,X15,X45,X75,X105,X135\n" + BY_X[1], "Set Label Column"),
        ("950\t987\t1.012\n962\t1.004\t1.050\n", "'1.012' could be a decimal"),
        (
            "x;y;z\n1.000;5.000;120\n1.010;5.000;125\n1.000;5.010;1\n1.010;5.010;2\n",
            "'1.000' could",
        ),
        ("y,0,1,2,4,5,6,8\n" + indexed(CSV, label="{}0"), "not evenly spaced"),
        ("y,0,10,20,25\n0,5,6,8,3\n10,4,7,8,2\n20,3,3,9,1\n", "not evenly spaced"),
        (",0,10,20\n0,95,96,98\n10,94,97,98\n20,93,93,99\n23,91,92,92\n", "not evenly spaced"),
        ("987;1.012\n990;1.020\n", "'1.012' could be a decimal or thousands"),
        ("1.012;1.020\n" * 50 + "987;990\n" + "1.012;1.020\n" * 50, "'1.012' could be a decimal"),
        ("9,765\t+9,020\n# rows 2,3\n9,800\t-32,768\n", "'9,765' could be a decimal"),
        ("987 990\n" * 50 + "987 1,012\n" + "990 987\n" * 50, "'1,012' could be a decimal"),
        ("ncols 3\nnrows 2\n985 990 970\n985 1,250 1,020\n", "'1,250' could be a decimal"),
    ],
)
def test_a_bad_file_names_the_cause(read, text, message):
    with pytest.raises(GridformError, match=f"^ground.txt: .*{message}"):
        read(text)


def test_the_size_is_offered_before_the_heights_are_read(read):
    def refuse(columns, rows):
        raise GridformError(f"{columns} by {rows}")

    with pytest.raises(GridformError, match="9000 by 5"):
        read(ESRI.replace("ncols 7", "ncols 9000"), on_size=refuse)
    with pytest.raises(GridformError, match="over the limit of 300,000,000"):
        read(ESRI.replace("ncols 7", "ncols 900000000"))


@pytest.mark.parametrize("write", [esri, lambda heights: rows_of(heights, ",")])
def test_a_long_read_reports_progress(read, write):
    heights, fractions = hills(700, 600) + 0.125, []
    np.testing.assert_array_equal(read(write(heights), progress=fractions.append).heights, heights)
    assert len(fractions) > 2
    assert fractions == sorted(fractions)
    assert 0.5 < fractions[-1] <= 1


@pytest.mark.parametrize("form", [*PLACED, *MATRICES, "surfer"])
def test_damage_gives_a_grid_or_a_message(read, form):
    text = (PLACED | MATRICES | {"surfer": SURFER})[form]
    for data in damaged(text.encode(), 25):
        try:
            heights = read(data).heights
        except GridformError:
            continue
        assert heights.size
        assert not np.isinf(heights).any()


def test_no_data_that_gdal_spells_in_two_ways(tmp_path):
    header = "ncols 2\nnrows 2\ncellsize 1\nNODATA_value -9999.8999999999996362\n"
    (path := tmp_path / "a.asc").write_text(header + "1 -9999.900390625\n3 4\n")
    np.testing.assert_array_equal(read_elevation(path).heights, [[1, np.nan], [3, 4]])
