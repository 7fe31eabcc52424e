"""The mutator of argvs, and the writer of fresh ones. The native build compiles both."""
