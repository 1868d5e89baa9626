"""What a session has selected, and what all sessions share."""
