"""What a program's command lines look like, learnt from the program, and which to try next."""
