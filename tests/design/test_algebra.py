import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import oracle
from lightsout.design.lights import algebra

NULLITY = {
    2: [0, 0, 0, 4, 2, 0, 0, 0, 8, 0, 6, 0, 0, 4, 0, 8, 2, 0, 16, 0],  # OEIS A159257
    3: [0, 1, 0, 2, 3, 0, 0, 4, 2, 0, 3, 6, 6, 7, 0, 0, 12, 0, 6, 1],
}


@pytest.mark.parametrize("states", NULLITY)
def test_nullity(states):
    assert [len(algebra.tables(n, n, states).quiet) for n in range(1, 21)] == NULLITY[states]


@given(st.integers(1, 6), st.integers(1, 5), st.sampled_from([2, 3]), st.data())
def test_tables_agree_with_brute_force(rows, cols, states, data):
    board = data.draw(arrays(np.uint8, (rows, cols), elements=st.integers(0, states - 1)))
    tables = algebra.tables(rows, cols, states)
    *_, leftover = algebra.chase(board, np.zeros(cols, np.uint8), states)
    *key, _ = algebra.chase(board, tables.top_row @ leftover % states, states)
    keys = list(oracle.keys(board.tolist(), states))
    if (tables.checks @ leftover % states).any():
        assert not keys
    else:
        assert np.array(key).tolist() in keys
        assert len(keys) == states ** len(tables.quiet)
