# Names a column that is not there.
args: [bill.csv, cost]
bill.csv: |
  item,price
stderr: bill.csv has no column cost
exit_code: 1
