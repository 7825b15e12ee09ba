"""Requests and notifications, by subject."""
