- id: casefile-check
  name: casefile check
  description: Finds malformed casefiles and configs. Runs nothing.
  entry: casefile check
  language: python
  files: (\.case\.ya?ml|(^|/)casefile\.yaml)$
