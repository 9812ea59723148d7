"""Seeded, made-up cohorts for demonstrations and tests. No real subject's data is used."""
