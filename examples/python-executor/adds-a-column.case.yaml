# Adds decimals exactly.
args: [bill.csv, price]
bill.csv: |
  item,price
  tea,0.10
  bun,0.20
stdout: |
  0.30
