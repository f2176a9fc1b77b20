"""The MHVG paper's features, on natural and cross-natural visibility graphs."""

from tsvista.features.options import FeatureOptions
from tsvista.features.sets import FeatureSet, mhvg
from tsvista.graphs.multilayer import NATURAL


def feature_set(options: FeatureOptions) -> FeatureSet:
    return mhvg.feature_set(options, NATURAL)
