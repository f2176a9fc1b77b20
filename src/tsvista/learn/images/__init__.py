"""Images as scikit-learn transformers."""
