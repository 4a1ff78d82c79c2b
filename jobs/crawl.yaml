# Finds each vendor's policy, terms and prices from its website, and the passage for each question.
# It needs no key and costs nothing. Try it on invented sites:
#   nightcrawl run jobs/crawl.yaml --sandbox
# Then put in your own vendors and questions, and leave out --sandbox.
name: crawl

rows:
  - {vendor: Aster Data, website: aster.example}
  - {vendor: Borealis Cloud, website: borealis.example/en/}

crawl:
  - url: "{website}"
    find: [privacy, terms, pricing]    # without this, the whole site is read, up to max_pages

queries:
  - {id: backups, query: "How long are backups retained?", from: privacy}
  - {id: notice, query: "How much notice to cancel?", from: terms}
  - {id: price, query: "What does the Team plan cost?", from: pricing}

outputs:
  - {path: "out/{job}.xlsx", table: sheet}
