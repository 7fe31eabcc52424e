"""Shell strings, built from parts whose meaning is known."""
