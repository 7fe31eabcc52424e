"""The HTML page of a project's findings and coverage."""
