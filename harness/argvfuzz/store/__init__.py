"""What a project keeps on disk: findings, corpus cases and the state of its runs."""
