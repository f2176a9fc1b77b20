"""The check that scikit-learn expects of `get_feature_names_out`, and keeps private."""

from typing import Any

import numpy as np


def check_input_names(transformer: Any, input_features: Any) -> None:
    """Refuse names that are not those of the time steps seen in `fit`."""
    if input_features is None:
        return
    names = getattr(transformer, "feature_names_in_", input_features)
    if not np.array_equal(names, input_features):
        raise ValueError("input_features is not equal to feature_names_in_")
    if len(names) != (width := getattr(transformer, "n_features_in_", len(names))):
        raise ValueError(
            f"input_features should have length equal to the {width} time steps seen in fit, "
            f"not {len(names)}"
        )
