from hypothesis import given
from hypothesis import strategies as st

from officeportal.core.intervals import contains, length, overlap, within, without

SPANS = st.tuples(st.integers(0, 30), st.integers(1, 15)).map(lambda pair: (pair[0], sum(pair)))


def points(*spans):
    return [point for span in spans for point in range(*span)]


@given(SPANS, st.lists(SPANS, max_size=5))
def test_it_leaves_the_points_outside_the_holes_in_as_few_spans_as_can_be(span, holes):
    left = without([span], holes)
    expected = sorted(set(points(span)) - set(points(*holes)))
    assert (points(*left), length(left)) == (expected, len(expected))
    assert len(left) == sum(point - 1 not in expected for point in expected)


@given(SPANS, SPANS)
def test_it_compares_two_spans_by_their_points(one, other):
    shared = sorted(set(points(one)) & set(points(other)))
    assert points(*within([one], *other)) == shared
    assert (overlap(one, other), contains(one, other)) == (bool(shared), shared == points(other))
