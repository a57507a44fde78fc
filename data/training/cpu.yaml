about: For SmolLM2-135M on two cores. Without `method`, a model reasons where the suite has worked solutions.
steps: 24
prompts: 4                       # in each step
batch: 4                         # prompts that go through the model at once
group: 4                         # replies that GRPO draws for each prompt
learning_rate: 0.0002
sft: {steps: 120, learning_rate: 0.001}    # in place of those two, with --sft
rank: 16                         # of LoRA, on every linear layer
beta: 0                          # the weight of the KL penalty
reply_tokens: 80                 # the cap on a reply that is more than one letter
dtype: float32
activation_checkpointing: false
checks: 100                      # held-out prompts that are scored before and after
