"""Moving in from Blogger and WordPress."""
