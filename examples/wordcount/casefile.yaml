command: python3 ./wordcount.py
strict: true
