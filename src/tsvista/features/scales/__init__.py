"""The parts of the feature set `"scales"`: short filters at many time scales, pooled over time."""
