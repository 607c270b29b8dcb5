"""Arithmetic on intervals of whole numbers, which shifts, requests and bookings share."""

from collections.abc import Iterable

# The start is included and the end is not.
Span = tuple[int, int]


def length(spans: Iterable[Span]) -> int:
    total = 0
    for start, end in spans:
        total += end - start
    return total


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def within(spans: Iterable[Span], first: int, last: int) -> list[Span]:
    # A report calls this for every day of every person, and `max`, `min` and a generator would triple its time.
    clipped = []
    for start, end in spans:
        start, end = start if start > first else first, end if end < last else last
        if start < end:
            clipped.append((start, end))
    return clipped


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """What is left of each span, in order. The holes may overlap."""
    left, ordered = [], sorted(holes)
    for start, end in spans:
        for hole_start, hole_end in ordered:
            if hole_start >= end:
                break
            if start < hole_start:
                left.append((start, hole_start))
            start = max(start, hole_end)
        if start < end:
            left.append((start, end))
    return left
