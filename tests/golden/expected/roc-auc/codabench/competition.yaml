version: 2
title: roc-auc
description: roc-auc
image: logo.png
terms: terms.md
docker_image: codalab/codalab-legacy:py312
pages:
- title: Overview
  file: overview.md
- title: Evaluation
  file: evaluation.md
tasks:
- index: 0
  name: roc-auc, test
  description: The test split
  scoring_program: scoring_program
  reference_data: reference_data_0
phases:
- index: 0
  name: Evaluation
  description: Evaluation
  start: '2020-03-01 12:00:00'
  max_submissions: 100
  max_submissions_per_day: 100
  starting_kit: starting_kit
  tasks:
  - 0
leaderboards:
- title: Results
  key: results
  submission_rule: Force_Best
  hidden: false
  columns:
  - index: 0
    title: ROC-AUC
    key: roc_auc
    sorting: desc
    precision: 4
