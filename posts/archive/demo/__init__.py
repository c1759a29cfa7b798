"""An invented group in mid-term."""
