"""Checks the numbers that the Python API is given."""

from numbers import Integral


def whole(name: str, value: int, low: int, top: int | None = None) -> int:
    """The value as a plain `int`, which cannot overflow. Raises `ValueError` if it is unfit.

    NumPy's integers count. `True` and `2.0` do not, as they are most likely mistakes.
    """
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if is_whole and low <= value and (top is None or value <= top):
        return int(value)
    span = f"a whole number from {low}" + (f" to {top}" if top else "")
    allowed = f"{low} or {top}" if top == low + 1 else span
    raise ValueError(f"{name} must be {allowed}, not {value!r}")
