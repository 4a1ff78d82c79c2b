# yaml-language-server: $schema=SCHEMA
# A Nightcrawl job. It runs as it is; change the queries to your own.
#   nightcrawl plan FILE             check it and see the cost; sends nothing
#   nightcrawl run FILE --sandbox    rehearse on invented pages, with no key
#   nightcrawl run FILE              run it
# To use a line below, remove its first "# ".
# To fill in a sheet, do that for the query with {vendor}, rows and answer.
# Put quotes around text that starts with { or holds ": " or " #".
# The first line lets an editor complete keys. `nightcrawl schema` lists them.

name: NAME

queries:
  - data portability rules for cloud services
  - open table formats compared
  # - query: "{vendor} data export formats"   # is asked for each row
  #   id: export
  #   question: "Can {vendor} export Parquet?"
  #   type: boolean           # or text, number, date, list
  #   sites: ["{domain}"]     # any key of search, for this query alone

# rows:                       # or a CSV or XLSX sheet: rows: vendors.csv
#   - {vendor: Aster, domain: aster.example}
#   - {vendor: Borealis, domain: borealis.example}

# answer: true                # a model gives a value for each question

# urls:                       # fetched without a search
#   - "https://{domain}/pricing"

# crawl:                      # read directly, with no key; follows links
#   - url: "{domain}"
#     find: [terms, privacy]  # only these pages; a query with `from: terms`
#                             # is answered from that page alone

search:
  count: 10                   # results for each query
  # provider: deepseek        # or library, searxng, brave, tavily, exa, bocha
  # exclude_sites: [example.net]
  # lang: [en, zh]
  # after: 365d               # or a date, as in 2026-01-31

fetch:
  pages: 3                    # pages to read for each query; 0 only searches

budget:
  cost: 1.00                  # the most that one run can spend

# deadline: "06:30"           # or a duration, as in 90m
# reuse: 12h                  # stored searches and pages this fresh are free

# outputs:                    # written whenever the run ends
#   - "out/{job}-{date}.xlsx"
#   - "out/{job}-{date}.html"
