format: jb-book
root: book/intro
parts:
  - caption: Crawling for influencers
    numbered: 1
    chapters:
      - file: notebooks/how-crawlers-work
      - file: notebooks/networks
      - file: notebooks/node-coverage
      - file: notebooks/target-coverage
      - file: notebooks/dcam-hops
      - file: notebooks/seed-variance
      - file: notebooks/leaderboard
      - file: notebooks/your-graph
  - caption: Crawling a real site
    numbered: 1
    chapters:
      - file: notebooks/wikipedia-scrape
  - caption: Manual
    chapters:
      - file: book/manual/install
      - file: book/manual/commands
      - file: book/manual/library
      - file: book/manual/formats
      - file: book/manual/wikipedia
      - file: book/manual/data
      - file: book/manual/speed
      - file: book/manual/developing
  - caption: Back matter
    chapters:
      - file: book/glossary
      - file: book/references
