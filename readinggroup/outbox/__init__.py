"""Mail and chat messages as rows, and their delivery."""
