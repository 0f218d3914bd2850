"""What the episodes share. Nothing here knows an episode by name."""
