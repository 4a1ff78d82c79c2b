# Reads a site and finds the passage for each question. It needs no key and costs nothing.
# Try it on an invented site:
#   nightcrawl run jobs/crawl.yaml --sandbox
# Then put in your own site and questions, and leave out --sandbox.
name: crawl

crawl:
  - url: https://docs.aster.example/
    max_pages: 200

search:
  provider: library    # search the pages that this run has read

queries:
  - {id: backups, query: "How long are backups retained?"}
  - {id: export, query: "Can records be exported as Parquet?"}
  - {id: rate_limit, query: "What is the API rate limit?"}

outputs:
  - {path: "out/{job}.xlsx", table: sheet}
