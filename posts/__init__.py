"""Posts, comments and attachments."""
