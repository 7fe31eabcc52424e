"""A pytest plugin that makes each case of a corpus file a test item."""
