"""Papers, citations and look-up."""
