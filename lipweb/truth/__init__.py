"""Ground truth for the inner lips, and the evaluation of measuring methods against it."""
