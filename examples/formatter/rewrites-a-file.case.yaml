# black rewrites the file that it is given, leaves the other alone, and is then content.
args: [--quiet, untidy.py]
untidy.py: |
  x={ 'a':1 }
other.py: |
  y=2
after:
  untidy.py: |
    x = {"a": 1}
then:
  - args: [--check, untidy.py]
    stderr:
      like: |
        {{...}}
        1 file would be left unchanged.
