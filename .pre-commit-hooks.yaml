- id: carina-check
  name: carina-ls check
  description: Check the configurations that hold a changed file, and the modules that they use.
  entry: carina-ls check
  language: python
  files: \.crn$
  require_serial: true

- id: carina-fmt
  name: carina-ls fmt
  description: Format Carina files in place.
  entry: carina-ls fmt
  language: python
  files: \.crn$
  require_serial: true
