"""A target's files for OSS-Fuzz and ClusterFuzzLite."""
