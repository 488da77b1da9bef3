"""Logins: inviting people, changing what they may do, and their passwords."""
