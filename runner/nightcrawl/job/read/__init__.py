"""Readers of the job's keys, one for each part of the job."""
