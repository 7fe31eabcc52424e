"""Starts workers, confirms, shrinks and stores findings, and emits events. It never prints."""
