# Has a model answer each question from the pages that were read. An answer is kept only when every
# claim in it quotes one of those pages. The vendors are invented.
name: questions

rows:
  - {vendor: Aster Data}
  - {vendor: Borealis Cloud}

queries:
  - id: export
    query: "{vendor} data export formats"
    question: "Can {vendor} export Parquet?"
  - id: retention
    query: "{vendor} backup retention period"
    question: "For how many days does {vendor} keep backups?"
    type: number

fetch:
  pages: 2

answer:
  max_steps: 4
  only_changed: true   # the next run pays again only for answers whose pages changed

budget:
  cost: 2.00           # covers the model's calls too

outputs:
  - {path: "out/{job}-{date}.xlsx", table: sheet}
  - {path: "out/{job}-{date}-claims.csv", table: claims}
