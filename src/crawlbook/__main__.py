"""``python -m crawlbook`` is the ``crawlbook`` command."""

from crawlbook.cli import main

if __name__ == "__main__":
    main()
