"""Chapters, pages and the book."""
