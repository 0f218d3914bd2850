"""The one way that a number is rounded for reading."""

from sim.words import gettext, number


def rounded(value: float, places: int) -> int:
    """`value` to the nearest whole number of tenths (1), hundredths (2) or thousandths (3).

    Answer keys were made with this very arithmetic, so it must not change.
    """
    return round(value * 10.0**places)


def percent(rate: float, places: int = 0) -> str:
    """
    >>> percent(0.4625), percent(0.4625, 1), fraction(0.4625)
    ('46%', '46.2%', '0.462')
    """
    return gettext("{number}%", number=number(rounded(rate, 2 + places) / 10**places, places))


def fraction(value: float) -> str:
    return f"{rounded(value, 3) / 1000:.3f}"


def points(rate: float, less: float = 0) -> int:
    """`rate` less another, in percentage points. Each is rounded first, as `percent` shows it, so
    that a gap or a gain is the difference of the two figures that stand beside it.

    >>> percent(0.686), percent(0.304), points(0.686, 0.304), points(0.686 - 0.304)
    ('69%', '30%', 39, 38)
    """
    return rounded(rate, 2) - rounded(less, 2)


def signed_points(rate: float, less: float = 0) -> str:
    """
    >>> signed_points(-0.031), signed_points(0.62, 0.5), signed_points(0.001)
    ('−3', '+12', '0')
    """
    difference = points(rate, less)
    return f"{difference:+}".replace("-", "−") if difference else "0"
