# The stages. Each depends on its data, its parameters and a fingerprint of its code in work/code.
# A stage that is not needed, or lacks data, logs why and writes placeholder outputs.
vars:
- run: PATH="$DVC_ROOT/.consensum/bin:$DVC_ROOT/.venv/bin:$PATH" consensum stage

stages:
  # Code and data

  link:
    cmd: ${run} link
    outs: [.consensum/linked.txt: {cache: false}]

  fingerprint:
    cmd: ${run} fingerprint
    deps: [.consensum/linked.txt, .consensum/package]
    outs: [work/code]

  ingest:
    cmd: ${run} ingest
    deps: [work/code/ingest, "${data.source}"]
    params: [data]
    outs: [work/corpus, work/extras]
    metrics: [reports/data.json]

  check:
    cmd: ${run} check
    deps: [work/code/check, work/corpus]
    outs: [reports/checks.json]

  plan:
    cmd: ${run} plan
    deps: [work/code/plan, reports/data.json, reports/checks.json]
    params: [data.source, systems]
    outs: [work/plan]

  # Training

  vocabulary:
    cmd: ${run} train vocabulary
    deps: [work/code/train-vocabulary, work/plan/vocabulary, work/corpus/train.jsonl]
    params: [data.source, seed, vocabulary]
    outs: [work/weights/vocabulary, reports/curves/vocabulary.json]

  condense:
    cmd: ${run} train condense
    deps: [work/code/train-condense, work/plan/condense, work/corpus/train.jsonl, work/corpus/dev.jsonl,
      work/weights/vocabulary]
    params: [data.source, seed, device, condense]
    outs: [work/weights/condense, reports/curves/condense.json]

  background:
    cmd: ${run} train background
    deps: [work/code/train-background, work/plan/background, work/corpus/train.jsonl, work/weights/vocabulary]
    params: [data.source, seed, background]
    outs: [work/weights/background, reports/curves/background.json]

  regress:
    cmd: ${run} train regress
    deps: [work/code/train-regress, work/plan/regress, work/corpus/train.jsonl, work/corpus/dev.jsonl]
    params: [data.source, regress, extracts]
    outs: [work/weights/regress, work/extracts/regress.json, reports/curves/regress.json]

  summarunner:
    cmd: ${run} train summarunner
    deps: [work/code/train-summarunner, work/plan/summarunner, work/corpus/train.jsonl, work/corpus/dev.jsonl,
      work/weights/condense]
    params: [data.source, seed, device, summarunner, extracts]
    outs: [work/weights/summarunner, work/extracts/summarunner.json, reports/curves/summarunner.json]

  abstract:
    cmd: ${run} train condense-abstract
    deps: [work/code/train-condense-abstract, work/plan/condense-abstract, work/corpus/train.jsonl,
      work/corpus/dev.jsonl, work/weights/vocabulary, work/weights/condense]
    params: [data.source, seed, device, abstract]
    outs: [work/weights/condense-abstract, reports/curves/condense-abstract.json]

  abstract-salient:
    cmd: ${run} train condense-abstract-salient
    deps: [work/code/train-condense-abstract-salient, work/plan/condense-abstract-salient, work/corpus/train.jsonl,
      work/corpus/dev.jsonl, work/weights/vocabulary, work/weights/condense, work/weights/summarunner,
      work/extracts/summarunner.json]
    params: [data.source, seed, device, abstract, extracts.count]
    outs: [work/weights/condense-abstract-salient, reports/curves/condense-abstract-salient.json]

  s2s:
    foreach: {regress-s2s: regress, summarunner-s2s: summarunner, summarunner-s2s-copy: summarunner}
    do:
      cmd: ${run} train ${key}
      deps: ["work/code/train-${key}", "work/plan/${key}", work/corpus/train.jsonl, work/corpus/dev.jsonl,
        work/weights/vocabulary, "work/weights/${item}", "work/extracts/${item}.json"]
      params: [data.source, seed, device, abstract, condense.hidden, extracts.count]
      outs: ["work/weights/${key}", "reports/curves/${key}.json"]

  writer:
    cmd: ${run} train consensus-writer
    deps: [work/code/train-consensus-writer, work/plan/consensus-writer, work/corpus/train.jsonl, work/corpus/dev.jsonl]
    params: [data.source, seed, device, writer]
    outs: [work/weights/consensus-writer, reports/curves/consensus-writer.json]

  doc2vec:
    cmd: ${run} train doc2vec
    deps: [work/code/train-doc2vec, work/plan/doc2vec, work/corpus/train.jsonl, work/corpus/dev.jsonl]
    params: [data.source, seed, doc2vec]
    outs: [models/doc2vec, reports/curves/doc2vec.json]

  tune-sentiment:
    cmd: ${run} train tuned-sentiment
    deps: [work/code/train-tuned-sentiment, work/plan/tuned-sentiment, work/corpus/train.jsonl, work/extras]
    params: [seed, opinions.tune_on_ratings]
    outs: [models/tuned-sentiment, reports/curves/tuned-sentiment.json]

  # A system with no inference parameters trains and generates in one stage.

  submodular:
    cmd: ["${run} train submodular", "${run} generate submodular"]
    deps: [work/code/train-submodular, work/code/generate-submodular, work/plan/submodular, work/corpus/train.jsonl,
      work/corpus/test.jsonl]
    params: [data.source, seed, submodular, extracts.words]
    outs: [work/weights/submodular, reports/curves/submodular.json, models/submodular, work/summaries/submodular.jsonl]

  # Self-contained models, and their summaries of the test items

  generate:
    foreach: [condense-abstract, condense-abstract-salient]
    do:
      cmd: ${run} generate ${item}
      deps: ["work/code/generate-${item}", work/corpus/test.jsonl, "work/weights/${item}", work/weights/background]
      params: [data.source, device, decoding, focus]
      outs: ["models/${item}", "work/summaries/${item}.jsonl"]

  generate-s2s:
    foreach: [regress-s2s, summarunner-s2s, summarunner-s2s-copy]
    do:
      cmd: ${run} generate ${item}
      deps: ["work/code/generate-${item}", work/corpus/test.jsonl, "work/weights/${item}"]
      params: [data.source, device, decoding]
      outs: ["models/${item}", "work/summaries/${item}.jsonl"]

  generate-extracts:
    cmd: ${run} generate summarunner
    deps: [work/code/generate-summarunner, work/corpus/test.jsonl, work/weights/summarunner]
    params: [device]
    outs: [models/summarunner, work/summaries/summarunner.jsonl]

  generate-writer:
    cmd: ${run} generate consensus-writer
    deps: [work/code/generate-consensus-writer, work/corpus/test.jsonl, work/weights/consensus-writer]
    params: [data.source, device, drafting]
    outs: [models/consensus-writer, work/summaries/consensus-writer.jsonl]

  generate-simple:
    cmd: ${run} preset fixed-sentence random-snippet lexrank opinosis
    deps: [work/code/preset, work/corpus/test.jsonl,
      work/plan/fixed-sentence, work/plan/random-snippet, work/plan/lexrank, work/plan/opinosis]
    params: [data.source, seed, extracts.words]
    outs: [models/fixed-sentence, work/summaries/fixed-sentence.jsonl,
      models/random-snippet, work/summaries/random-snippet.jsonl,
      models/lexrank, work/summaries/lexrank.jsonl,
      models/opinosis, work/summaries/opinosis.jsonl]

  generate-coverage:
    cmd: ${run} preset coverage most-popular proportional textrank lsa
    deps: [work/code/preset, work/corpus/dev.jsonl, work/corpus/test.jsonl, work/extras, models/doc2vec,
      models/tuned-sentiment, work/plan/coverage, work/plan/most-popular, work/plan/proportional, work/plan/textrank,
      work/plan/lsa]
    params: [data.source, seed, opinions.extractor, opinions.sentiment, coverage.epsilon, extracts.words]
    outs: [models/coverage, work/summaries/coverage.jsonl,
      models/most-popular, work/summaries/most-popular.jsonl,
      models/proportional, work/summaries/proportional.jsonl,
      models/textrank, work/summaries/textrank.jsonl,
      models/lsa, work/summaries/lsa.jsonl]

  generate-own:
    foreach: ${own_systems}
    do:
      cmd: ${run} user_system ${item}
      deps: [work/code/user_system, "systems/${item}.py", work/corpus]
      params: [seed]
      outs: ["models/own/${item}", "work/summaries/own/${item}.jsonl"]

  # Experiments and promotion

  evaluate:
    cmd: ${run} evaluate
    deps: [work/code/evaluate, work/corpus/test.jsonl, work/extras, work/summaries]
    params: [data.source, seed, evaluation, own_systems]
    outs: [reports/scores-in-full.json]
    metrics: [reports/scores.json]

  customize:
    cmd: ${run} customize
    deps: [work/code/customize, work/corpus/test.jsonl, models/condense-abstract, models/condense-abstract-salient]
    params: [data.source, seed, device, customization, abstract.pooling]
    metrics: [reports/customization.json]

  opinions:
    cmd: ${run} opinions
    deps: [work/code/opinions, work/corpus, work/extras, models/doc2vec, models/tuned-sentiment]
    params: [data.source, opinions.extractor, opinions.sentiment, opinions.max_reviews]
    outs: [work/opinions]

  solvers:
    cmd: ${run} solvers
    deps: [work/code/solvers, work/opinions]
    params: [data.source, coverage, solvers]
    outs: [reports/solver-costs.json]

  methods:
    cmd: ${run} methods
    deps: [work/code/methods, work/opinions]
    params: [data.source, coverage]
    outs: [reports/sentiment-error-by-k.json]
    metrics: [reports/sentiment-error.json]

  gate:
    cmd: ${run} gate
    deps: [work/code/gate, work/corpus/dev.jsonl, reports/checks.json, models]
    params: [seed, device, gate]
    metrics: [reports/gate.json]

  compare:
    cmd: ${run} compare
    deps: [work/code/compare, reports/scores-in-full.json, reports/gate.json, reports/customization.json,
      reports/sentiment-error.json, reports/solver-costs.json]
    params: [data.source, evaluation]
    outs: [reports/comparison.md]

plots:
- reports/curves/vocabulary.json: {x: step, y: train_loss, title: GloVe}
- reports/curves/condense.json: {x: step, y: [train_loss, dev_loss], title: CONDENSE}
- reports/curves/condense-abstract.json: {x: step, y: [train_loss, dev_loss], title: ABSTRACT}
- reports/solver-costs.json: {template: scatter, x: k, y: cost, title: Coverage cost}
- reports/sentiment-error-by-k.json: {template: scatter, x: k, y: sent_err, title: Sentiment error}
