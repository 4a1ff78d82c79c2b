"""Read-only statements for exports, reports and comparisons."""
