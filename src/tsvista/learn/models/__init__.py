"""Classifiers and regressors of series: features, and a learner that sees only their table."""
