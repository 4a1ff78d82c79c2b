rows:   # or your own sheet, as in rows: vendors.xlsx
  - {vendor: Aster Data, domain: aster.example}
  - {vendor: Borealis Cloud, domain: borealis.example}
  - {vendor: Cinderbase, domain: cinder.example}
  - {vendor: Dunlin Analytics, domain: dunlin.example}
  - {vendor: Eider Labs, domain: eider.example}
queries:
  - id: days
    query: "{vendor} backup retention"
    question: "For how many days does {vendor} keep backups?"
    type: number
  - id: parquet
    query: "{vendor} export formats"
    question: "Can {vendor} export Parquet?"
    type: boolean
  - id: processors
    query: "{vendor} sub-processors"
    question: "Which sub-processors does {vendor} use?"
    type: list
search: {sites: "{domain}"}
answer: true
budget: {cost: 1.00}
outputs: "out/{job}.xlsx"
