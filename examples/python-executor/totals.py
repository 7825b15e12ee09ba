"""Adds up one column of a CSV file."""

import csv
import sys
from decimal import Decimal


def main() -> None:
    path, column = sys.argv[1:]
    with open(path, newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file)
        if column not in (rows.fieldnames or ()):
            sys.exit(f"{path} has no column {column}")
        print(sum(Decimal(row[column]) for row in rows))
