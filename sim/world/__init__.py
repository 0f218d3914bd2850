"""What an agent senses, how it picks a move, and how an episode is played."""
