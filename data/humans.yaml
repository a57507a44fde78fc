# Figures from the analysis of Gandhi, Fränken, Gerstenberg and Goodman (2023), "Understanding Social Reasoning in
# Language Models with Language Models": github.com/cicl-stanford/procedural-evals-tom at fe647d6.
# The intervals are the authors' 95% bootstrap intervals. What their plot calls "false belief" is `joint`.
suite: paper
factors: {initial_belief: 1, pair: belief}
note: >-
  Humans: 20 participants in Gandhi et al. (2023), measured on the authors' items and with their instructions, not in
  this run.
figures:
  forward_belief:
    true belief: {accuracy: 0.9875, low: 0.962, high: 1.0}
    joint: {accuracy: 0.975, low: 0.938, high: 1.0}
  forward_action:
    true belief: {accuracy: 0.925, low: 0.88, high: 0.98}
    joint: {accuracy: 0.775, low: 0.66, high: 0.88}
  backward_belief:
    true belief: {accuracy: 0.8125, low: 0.675, high: 0.925}
    joint: {accuracy: 0.725, low: 0.575, high: 0.85}
