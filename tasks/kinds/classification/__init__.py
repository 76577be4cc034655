"""Binary, multi-class and multi-label tasks."""
