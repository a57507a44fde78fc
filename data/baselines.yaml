# Figures from the analysis of Gandhi, Fränken, Gerstenberg and Goodman (2023), "Understanding Social Reasoning in
# Language Models with Language Models": github.com/cicl-stanford/procedural-evals-tom at fe647d6.
# The intervals are the authors' 95% bootstrap intervals. What their plot calls "false belief" is `joint`.
suite: paper
factors: {initial_belief: 1, pair: belief}
note: >-
  Humans: 20 participants in Gandhi et al. (2023), measured on the authors' items and with their instructions, not in
  this run.
humans:
  forward_belief:
    true belief: {accuracy: 0.9875, low: 0.962, high: 1.0}
    joint: {accuracy: 0.975, low: 0.938, high: 1.0}
  forward_action:
    true belief: {accuracy: 0.925, low: 0.88, high: 0.98}
    joint: {accuracy: 0.775, low: 0.66, high: 0.88}
  backward_belief:
    true belief: {accuracy: 0.8125, low: 0.675, high: 0.925}
    joint: {accuracy: 0.725, low: 0.575, high: 0.85}
# 0-shot, under the authors' prompts.
models:
  llama-65b:
    forward_belief: {true belief: 0.43, joint: 0.41}
    forward_action: {true belief: 0.76, joint: 0.46}
    backward_belief: {true belief: 0.35, joint: 0.34}
  text-davinci-003:
    forward_belief: {true belief: 0.27, joint: 0.245}
    forward_action: {true belief: 0.96, joint: 0.285}
    backward_belief: {true belief: 0.115, joint: 0.085}
  gpt-3.5-turbo:
    forward_belief: {true belief: 0.35, joint: 0.31}
    forward_action: {true belief: 0.965, joint: 0.195}
    backward_belief: {true belief: 0.1, joint: 0.065}
  claude-v1.3:
    forward_belief: {true belief: 0.62, joint: 0.585}
    forward_action: {true belief: 0.985, joint: 0.42}
    backward_belief: {true belief: 0.29, joint: 0.15}
  gpt-4:
    forward_belief: {true belief: 0.91, joint: 0.9}
    forward_action: {true belief: 0.98, joint: 0.895}
    backward_belief: {true belief: 0.62, joint: 0.395}
