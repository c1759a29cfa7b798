"""Moving a whole group out of a site, into another, or out of existence."""
