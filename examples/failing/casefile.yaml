command: python3 ../wordcount/wordcount.py
strict: true
