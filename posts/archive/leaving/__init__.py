"""What one person can take away, and the deletion of their account."""
