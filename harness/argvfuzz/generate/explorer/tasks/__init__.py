"""The systematic part of a run. Each task yields the lines it wants run, and learns from them."""
