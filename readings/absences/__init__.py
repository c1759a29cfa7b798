"""Where one member differs from the rest: weeks skipped, spans away and extensions."""
