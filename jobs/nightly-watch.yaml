# Watches invented vendors for news and for changes to their terms. Run it from cron each night;
# `nightcrawl diff nightly-watch` then shows what is new, changed or gone since the night before.
name: nightly-watch

rows:
  - {vendor: Aster Data, domain: asterdata.example}
  - {vendor: Borealis Cloud, domain: borealis.example}
  - {vendor: Cinderbase, domain: cinderbase.example}

queries:
  - id: news
    query: "{vendor} acquisition or price change"
    after: 7d
  - id: incidents
    query: "{vendor} security incident"
    exclude: [jobs, webinar]

urls:
  - "https://{domain}/pricing"
  - "https://{domain}/legal/terms"

fetch:
  pages: 2

budget:
  cost: 0.50

deadline: 90m          # or a clock time, such as "06:30", in the time zone below
timezone: Europe/Berlin
min_coverage: 0.5      # exit 5 when under half of the queries got a page, so that cron notices
reuse: 6h              # a second run that night takes stored searches and readable pages, free

watch:
  notify: changes      # no message on a night without news

outputs:
  - "out/{job}-{date}.parquet"
  - "out/{job}-{date}.md"
