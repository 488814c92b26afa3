# It looks at the whole project, since deleting or renaming any file can break a link in another.
- id: md-graph-check
  name: md-graph check
  description: Find broken links in Markdown.
  entry: md-graph check --tracked --format text
  language: python
  pass_filenames: false
  always_run: true
