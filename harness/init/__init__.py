"""`harness init`: recognising a project, and writing the files that it needs."""
