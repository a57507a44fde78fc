about: For a model of 7B on one GPU of 80 GB. The group and the rank are the paper's. It has never been run.
steps: 500
prompts: 16
batch: 1
group: 8
learning_rate: 0.00001
rank: 8
beta: 0.04
method: 0shot-cot
reply_tokens: 512
dtype: bfloat16
activation_checkpointing: true
checks: 500
