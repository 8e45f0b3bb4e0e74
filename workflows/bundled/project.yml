title: "Rebuild a bundled model"
description: >
  Trains one language's weights, and writes its scores into its manifest and card. Relative paths
  start from the repository's root. docs/models.md explains the variables.

vars:
  lang: "en"
  data: "workflows/bundled/work/data"
  build: "workflows/bundled/work/build"
  hosts: "workflows/bundled/work/hosts"
  weights: "spacy_vmwe/weights"
  seed: 0

workflows:
  all: [host, prepare, train, measure]

commands:
  - name: host
    help: "Train the stand-in host, if the language needs one and has none yet"
    no_skip: true
    script:
      - >-
        python run.py --data "${vars.data}" --build "${vars.build}" --hosts "${vars.hosts}"
        --weights "${vars.weights}" ${vars.lang} host

  - name: prepare
    help: "Parse the recipe's sources, and write its data sets and lexicon"
    no_skip: true
    script:
      - >-
        python run.py --data "${vars.data}" --build "${vars.build}" --hosts "${vars.hosts}"
        --weights "${vars.weights}" ${vars.lang} prepare

  - name: train
    help: "Run spacy train, and write the weights"
    no_skip: true
    script:
      - >-
        python run.py --data "${vars.data}" --build "${vars.build}" --hosts "${vars.hosts}"
        --weights "${vars.weights}" ${vars.lang} train --seed ${vars.seed}

  - name: measure
    help: "Score the weights on the test sets, and regenerate the card"
    no_skip: true
    script:
      - >-
        python run.py --data "${vars.data}" --build "${vars.build}" --hosts "${vars.hosts}"
        --weights "${vars.weights}" ${vars.lang} measure
