"""What has changed since an earlier run: its cells by their keys, and its pages."""
