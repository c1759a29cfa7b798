"""Who is in a group: reading lists of people, and the pages on which admins keep them."""
