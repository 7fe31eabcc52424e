"""What runs inside the tests' own interpreters, from a copy of this folder under another name.

They may lack argvfuzz and be as old as Python 3.8. So this imports the standard library alone.
"""
