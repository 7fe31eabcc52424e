"""What is known of a target's command lines, and where that comes from."""
