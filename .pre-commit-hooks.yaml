- id: world-model
  name: world-model
  description: Stop a commit that adds a violation of the project's rules
  entry: world-model check --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: world-model-files
  name: world-model (whole files)
  description: Find all violations of the project's rules in the files, old ones too
  entry: world-model check
  language: golang
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
