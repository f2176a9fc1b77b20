"""scikit-learn transformers, and clustering."""
