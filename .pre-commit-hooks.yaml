- id: carina-check
  name: carina-ls check
  description: Check every configuration, since a change can break the callers of a module and the readers of an export.
  entry: carina-ls check -r
  language: python
  pass_filenames: false
  always_run: true # pre-commit would skip a commit that only deletes files.

- id: carina-fmt
  name: carina-ls fmt
  description: Format Carina files in place.
  entry: carina-ls fmt
  language: python
  files: \.crn$
  require_serial: true
