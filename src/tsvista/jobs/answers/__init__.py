"""From labelled files to a model, to predictions, or to a comparison."""
