"""Runs the user's own tests, and turns their calls of a program into inputs."""
