# Three questions about each of four invented vendors, answered in a sheet. This needs no key:
#   nightcrawl run jobs/demo.yaml --sandbox
name: demo

rows:
  - {vendor: Aster Data, domain: asterdata.example}
  - {vendor: Borealis Cloud, domain: borealis.example}
  - {vendor: Cinderbase, domain: cinderbase.example}
  - {vendor: Dunlin Analytics, domain: dunlin.example}

queries:
  - id: export
    query: "{vendor} data export formats"
    question: "Does {vendor} have Parquet among its export formats?"
    type: boolean
    sites: ["{domain}"]
  - id: pricing
    query: "{vendor} pricing per seat"
    question: "What is the pricing per seat at {vendor}, in dollars a month?"
    type: number
  - id: security
    query: "{vendor} SOC 2 audit report"
    question: "Does {vendor} have a SOC 2 audit report?"
    type: boolean

answer:
  max_steps: 4

fetch:
  pages: 2

budget:
  cost: 1.00

outputs:
  - {path: "out/{job}.xlsx", table: sheet}
