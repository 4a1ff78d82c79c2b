"""The rows of a job, from CSV or XLSX."""
