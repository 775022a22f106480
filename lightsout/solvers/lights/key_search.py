"""Finds the shortest among a board's keys: one key plus any combination of quiet patterns.

Trying each combination on each button would cost their product. Instead, buttons are grouped by
what the patterns do to them, and a Fourier transform over the groups counts the presses of every
combination at once.
"""

import numpy as np

from lightsout.design.lights.algebra import Digits

MOST_PATTERNS = {2: 22, 3: 13}
"""For each number of states, how many quiet patterns can be searched in full."""

_AT_ONCE = 2**20
_PATTERNS_A_ROUND = {2: 16, 3: 10}
_ROUNDS = 100
_EFFORT = 200_000_000


def shortest(keys: Digits, quiet: Digits, states: int) -> tuple[Digits, bool]:
    """For each key the shortest one that does the same, and whether all were searched."""
    if not len(quiet) or not len(keys):
        return keys, True
    flat, patterns = keys.reshape(len(keys), -1), quiet.reshape(len(quiet), -1)
    if len(quiet) > MOST_PATTERNS[states]:
        good = [_improved(key, patterns, states) for key in flat]
        return np.reshape(good, keys.shape), False
    step = max(1, _AT_ONCE // max(states ** len(quiet), flat.shape[1]))
    best = [_best(flat[at : at + step], patterns, states) for at in range(0, len(flat), step)]
    return np.concatenate(best).reshape(keys.shape), True


def _best(keys: Digits, patterns: Digits, states: int) -> Digits:
    """The best of all combinations, for each key."""
    count, combinations = len(keys), states ** len(patterns)
    group = np.zeros(keys.shape[1], np.int64)
    for pattern in patterns:
        group = group * states + pattern

    # With w a root of unity, a digit d grows linearly with the real part of w**d / (1/w - 1).
    root = np.exp(2j * np.pi / states)
    terms = root ** np.arange(states) / (1 / root - 1)
    bins = (group * count + np.arange(count)[:, None]).ravel()
    totals = np.bincount(bins, terms.real[keys].ravel(), combinations * count)
    if states == 3:
        totals = totals + 1j * np.bincount(bins, terms.imag[keys].ravel(), combinations * count)
    transform = root ** np.outer(range(states), range(states))
    transform = transform.real if states == 2 else transform
    for place in range(len(patterns)):
        totals = _mixed(totals.reshape(states**place, states, -1), transform)
    chosen = totals.real.reshape(combinations, count).round(3).argmin(axis=0)

    for pattern in patterns[::-1]:
        chosen, times = np.divmod(chosen, states)
        keys = keys + times.astype(np.uint8)[:, None] * pattern
    return keys % np.uint8(states)


def _mixed(totals: np.ndarray, transform: np.ndarray) -> np.ndarray:
    """One step of the transform, along the middle axis."""
    mixed = np.empty_like(totals)
    for row, factors in enumerate(transform):
        mixed[:, row] = totals[:, 0]
        for col in range(1, len(factors)):
            mixed[:, row] += factors[col] * totals[:, col]
    return mixed


def _improved(key: Digits, patterns: Digits, states: int) -> Digits:
    """A good key, where there are too many to search.

    Each round makes some buttons unpressed, one for each pattern, and then searches some of the
    patterns in full. If a key with few presses exists, it very likely leaves those buttons alone.
    """
    generator = np.random.default_rng(0)
    few = _PATTERNS_A_ROUND[states]
    rounds = min(_ROUNDS, _EFFORT // (len(patterns) * patterns.size))
    best = key
    for _ in range(rounds):
        key, patterns = _unpressed(
            key, patterns[generator.permutation(len(patterns))], states, generator
        )
        best = min(best, _best(key[None], patterns[: few // 2], states)[0], key=np.sum)
    for start in range(0, len(patterns), few):
        best = _best(best[None], patterns[start : start + few], states)[0]
    return best


def _unpressed(
    key: Digits, patterns: Digits, states: int, generator: np.random.Generator
) -> tuple[Digits, Digits]:
    """Eliminate on a random button of each pattern."""
    rows = np.vstack([patterns, key])
    for index in range(len(patterns)):
        button = generator.choice(np.flatnonzero(rows[index]))
        pivot = rows[index] * rows[index, button] % states
        rows += np.outer(states - rows[:, button], pivot)
        rows -= rows // np.uint8(states) * np.uint8(states)
        rows[index] = pivot
    return rows[-1], rows[:-1]
