# Every parameter of the pipeline; docs/parameters.md explains them.
# A value written as {sample: a, full: b} is a on the embedded sample and b on any other source.
seed: 0
device: auto
ranks: 1
scheduler:

data:
  source: sample
  dev_share: 0.1
  test_share: 0.1
  text_columns: []
  item_column:
  id_column:
  rating_column:
  date_column:
  pros_column:
  cons_column:
  rating_scale:
  date_order:
  since:
  until:

systems:
  sample: [fixed-sentence, random-snippet, coverage, condense-abstract]
  full:
  - fixed-sentence
  - random-snippet
  - coverage
  - lexrank
  - opinosis
  - submodular
  - summarunner
  - regress-s2s
  - summarunner-s2s
  - summarunner-s2s-copy
  - condense-abstract
  - condense-abstract-salient
  - consensus-writer
own_systems: []

vocabulary:
  size: 30000
  summary_min_count: 4
  dimensions: {sample: 32, full: 128}
  window: 10
  epochs: {sample: 30, full: 10}

condense:
  hidden: {sample: 64, full: 256}
  softmax: adaptive
  max_tokens: 60
  epochs: {sample: 10, full: 1}
  checks_per_epoch: {sample: 1, full: 10}
  patience: 3
  batch_size: {sample: 32, full: 64}
  learning_rate: {sample: 0.005, full: 0.003}
  dropout: {sample: 0.1, full: 0.2}
  max_norm: 2.0
  precision: auto

extracts:
  count: 5
  words: {sample: 20, full: 25}

regress:
  penalty: 1.0

submodular:
  epochs: 3
  penalty: 0.01

summarunner:
  epochs: 4
  checks_per_epoch: 1
  patience: 1
  batch_size: 64
  learning_rate: 0.002
  dropout: 0.3
  max_norm: 2.0
  precision: auto

abstract:
  hinge_weight: 1.0
  pooling: attentive
  copy: true
  word_counts: true
  tune_embeddings: false
  epochs: {sample: 40, full: 8}
  checks_per_epoch: 1
  patience: {sample: 12, full: 2}
  batch_size: 8
  learning_rate: {sample: 0.01, full: 0.001}
  dropout: {sample: 0.2, full: 0.5}
  max_norm: 2.0
  precision: auto

decoding:
  beam_size: 5
  min_length: {sample: 5, full: 12}
  max_length: 40
  length_penalty: 1.0
  block_ngrams: 2

writer:
  backbone: facebook/bart-base
  brief_tokens: 192
  frozen_layers: 3
  max_examples: {sample: 130, full: 4000}
  epochs: 1
  checks_per_epoch: 4
  patience: 3
  batch_size: 8
  learning_rate: 0.0001
  dropout: 0.1
  max_norm:
  precision: auto

drafting:
  beams: 12
  noise: 0.7
  keyword_bonus: 2.8
  checked: 8
  entailment: 0.25

background:
  pool: {sample: 1000, full: 15000}

focus:
  background_reviews: 1000
  share: 0.2

customization:
  items: {sample: 0, full: 100}

evaluation:
  against: fixed-sentence
  judged_items: {sample: 0, full: 50}

gate:
  challengers: [consensus-writer, condense-abstract-salient, condense-abstract]
  items: 100
  significance: 0.05

doc2vec:
  dimensions: {sample: 32, full: 128}

opinions:
  extractor: default
  sentiment: default
  tune_on_ratings: false
  max_reviews: {sample: 300, full: 15000}

coverage:
  epsilon: 0.5
  k: [3, 5, 10, 15, 20]

solvers:
  backend: {sample: gurobi, full: auto}
  items: {sample: 2, full: 5}
  max_reviews: 50
