"""Graphs collected from live services."""

from crawlbook.sources.practice import PracticeWiki
from crawlbook.sources.scraping import Scrape, scrape

__all__ = ["PracticeWiki", "Scrape", "scrape"]
