import pytest
from hypothesis import given
from hypothesis import strategies as st

from attendance.punches.coordinates import Point, from_bd09, from_gcj02, metres_between, to_gcj02

TIANANMEN = Point(39.915, 116.404)


def test_it_measures_over_the_earth():
    assert metres_between(Point(39.9042, 116.4074), Point(31.2304, 121.4737)) == pytest.approx(1_067_000, rel=0.001)
    assert metres_between(Point(0, 179.9995), Point(0, -179.9995)) == pytest.approx(111.2, abs=0.1)
    assert metres_between(Point(12, 0), Point(-12, 180)) == pytest.approx(20_015_114, abs=1)


def test_it_knows_the_shifts_of_chinese_maps():
    assert to_gcj02(TIANANMEN) == pytest.approx((39.9164043, 116.4102445), abs=1e-7)
    assert to_gcj02(from_bd09(TIANANMEN)) == pytest.approx((39.9086567, 116.3976273), abs=1e-7)


@given(st.builds(Point, st.floats(15, 54), st.floats(73, 136)))
def test_it_undoes_the_shift_anywhere_in_china(point):
    assert metres_between(from_gcj02(to_gcj02(point)), point) < 0.01
