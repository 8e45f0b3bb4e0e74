title: "Regenerate the tables of docs/results.md"
description: >
  Trains every system, and writes its scores beside the published ones. Finished runs are kept.
  Relative paths start from this directory. docs/results.md explains the variables.

vars:
  data: "work/data"
  work: "work"
  systems: "all"
  languages: "all"
  seeds: 3
  transformer: ""
  page: "../../docs/results.md"

workflows:
  all: [train]

commands:
  - name: train
    help: "Train and score the systems, and rewrite the tables"
    no_skip: true
    script:
      - >-
        python run.py "${vars.data}" "${vars.work}" --page "${vars.page}"
        "--transformer=${vars.transformer}" --systems ${vars.systems}
        --languages ${vars.languages} --seeds ${vars.seeds}

  - name: tables
    help: "Rewrite the tables from the finished runs"
    no_skip: true
    script:
      - >-
        python run.py "${vars.data}" "${vars.work}" --page "${vars.page}"
        "--transformer=${vars.transformer}" --systems none
