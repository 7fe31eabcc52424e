"""What goes into files and stdin: samples, documents with keys, and changes to both."""
