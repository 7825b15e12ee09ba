# black rewrites the untidy file, leaves the tidy one alone, and is then content.
args: [--quiet, .]
untidy.py: |
  x={ 'a':1 }
tidy.py: |
  y = 2
after:
  untidy.py: |
    x = {"a": 1}
then:
  - args: [--check, .]
    stderr:
      like: |
        {{...}}
        2 files would be left unchanged.
