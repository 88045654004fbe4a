"""The reading options apply to data frames and arrays as they do to files."""

import numpy as np
import pandas as pd
import pytest

import centromap


@pytest.mark.parametrize("wrap", [pd.DataFrame, np.array, np.float32, np.asfortranarray])
def test_the_users_spelling_of_missing_is_taken_and_remembered(wrap):
    data = wrap([[1.5, 2.0], [2.5, 1.0], [-999.9, 2.5], [8.5, 9.0], [9.5, 8.0]])
    analysis = centromap.fit(data, k=2, missing=-999.9)
    assert analysis.to_dict()["filled"] == 1
    assert analysis.model.assign(data).distances.max() < 4
