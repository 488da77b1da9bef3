"""Fetches politely: `hosts` shares out turns, `robots` reads the rules, `visitor` obeys both."""
