"""Moving in, moving out, and the demo."""
