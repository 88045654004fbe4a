"""The reading options apply to data frames as they do to files."""

import pandas as pd

import centromap


def test_a_frame_takes_the_users_spelling_of_missing():
    frame = pd.DataFrame({"x": [1.5, 2.5, -999, 8.5, 9.5], "y": [2.0, 1.0, 2.5, 9.0, 8.0]})
    analysis = centromap.fit(frame, k=2, missing=-999)
    assert analysis.to_dict()["filled"] == 1
    assert list(analysis.model.assign(frame).labels) == list(analysis.labels)
