"""The surroundings in which a program runs: the same for each input, and cheap to renew."""
