title: "Train and score a model of verbal multiword expressions"
description: >
  With no variables this runs offline on a small sample. For a PARSEME corpus, run
  `spacy project run all . --vars.corpus DIR --vars.lang de`. docs/train.md explains the variables.

vars:
  corpus: "assets/sample"
  lang: "en"
  config: "default"
  name: ""
  seed: 0
  split: "test"
  train_on: "train"
  host: ""
  folds: "auto"
  gpu: -1
  encoder: "FacebookAI/xlm-roberta-base"
  vectors: "null"
  overrides: ""
  ensemble_size: 3
  edition: "1.1"
  download_options: ""
  license: ""
  include_host: false
  force: false

directories: ["corpus", "training", "predictions", "metrics", "packages"]

workflows:
  all: [convert, train, predict, evaluate, report]
  ensemble: [convert, train-ensemble, predict, evaluate, report]

# `spacy vmwe step` skips a step whose inputs and outputs are unchanged. weasel's own check keeps
# one record for each command and not for each run, so it is turned off.
commands:
  - name: download
    help: "Download the official corpus of an edition and a language into downloads/"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe download ${vars.edition} ${vars.lang}
        downloads/${vars.edition}/${vars.lang} ${vars.download_options}

  - name: convert
    help: "Check and split the corpus, and report its repairs and overlaps"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step convert
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}
        --train-on ${vars.train_on} "--host=${vars.host}" --edition ${vars.edition}

  - name: train
    help: "Train, and choose the weights and the threshold on dev or by cross-validation"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step train
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}
        --gpu-id ${vars.gpu} "--encoder=${vars.encoder}" "--vectors=${vars.vectors}"
        --folds ${vars.folds} -- ${vars.overrides}

  - name: train-ensemble
    help: "Train several seeds and join them in one pipeline"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step train-ensemble
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}
        --gpu-id ${vars.gpu} "--encoder=${vars.encoder}" "--vectors=${vars.vectors}"
        --ensemble-size ${vars.ensemble_size} -- ${vars.overrides}

  - name: predict
    help: "Tag the split to be scored, from raw text if the model or its host can parse"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step predict
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}
        --gpu-id ${vars.gpu}

  - name: evaluate
    help: "Write the official report"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step evaluate
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}

  - name: report
    help: "Write the error analysis, and the experiment card with the test against a baseline"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step report
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}

  - name: package
    help: "Build a wheel of the trained pipeline in packages/"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe step package
        --lang ${vars.lang} "--config=${vars.config}" "--name=${vars.name}"
        --seed ${vars.seed} --split ${vars.split} "--corpus=${vars.corpus}" --force ${vars.force}
        "--license=${vars.license}" --include-host ${vars.include_host}
