"""Search, feeds, and what search engines are told."""
