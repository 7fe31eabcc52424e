"""What is fuzzed, each kind behind the protocol in `protocol.py`."""
