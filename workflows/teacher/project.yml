title: "Teach the default model with a larger one"
description: >
  Labels raw text with a trained pipeline, and trains the default config on a gold corpus plus
  those labels. Relative paths start from this directory. docs/transformers.md explains the variables.

vars:
  lang: "en"
  corpus: "../../assets/sample"
  host: "en_core_web_sm"
  teacher: "../../training/${vars.lang}-transformer/model-best"
  text: "text.txt"
  work: "work/${vars.lang}"
  seed: 0
  gpu: -1
  tag_options: ""
  overrides: ""
  force_option: ""

workflows:
  all: [convert, label, exclude, train, evaluate]

commands:
  - name: convert
    help: "Put the gold expressions on the host's parses"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe prepare "${vars.corpus}" "${vars.work}"
        --split dev --host "${vars.host}" ${vars.force_option}

  - name: label
    help: "Parse the text with the host and label it with the teacher"
    deps:
      - "${vars.teacher}/meta.json"
      - "${vars.text}"
    outputs:
      - "${vars.work}/labelled.spacy"
    script:
      - >-
        python -m spacy vmwe tag "${vars.text}" --model "${vars.teacher}" --host "${vars.host}"
        --gpu-id ${vars.gpu} --output "${vars.work}/labelled.spacy" ${vars.tag_options}

  - name: exclude
    help: "Remove the corpus's dev and test sentences from the labelled text"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe exclude "${vars.work}/labelled.spacy" "${vars.work}/train/silver.spacy"
        --held-out "${vars.corpus}" --held-out "${vars.work}/dev.cupt"

  - name: train
    help: "Train on both; the weights and the threshold are chosen on gold dev"
    no_skip: true
    script:
      - >-
        python -m spacy vmwe train default --corpus "${vars.work}" --output "${vars.work}"
        --seed ${vars.seed} --lang ${vars.lang} --folds 0 ${vars.force_option} -- ${vars.overrides}

  - name: evaluate
    help: "Score the student on the raw text of dev"
    deps:
      - "${vars.work}/model-best"
      - "${vars.work}/dev.cupt"
    outputs:
      - "${vars.work}/metrics.txt"
    script:
      - >-
        python -m spacy vmwe tag "${vars.work}/dev.cupt" --model "${vars.work}/model-best"
        --host "${vars.host}" --reparse --output "${vars.work}/predictions.cupt"
      - >-
        python -m spacy vmwe evaluate --gold "${vars.work}/dev.cupt"
        --pred "${vars.work}/predictions.cupt" --train "${vars.work}/train.cupt"
        --output "${vars.work}/metrics.txt"
