"""Runs suites of requests against a model, and scores the scenes that result."""
