about: For SmolLM2-135M on a CPU.
steps: 24
prompts: 8                       # in each step
batch: 1                         # prompts that go through the model at once
group: 4                         # replies that GRPO draws for each prompt
learning_rate: 0.0005
rank: 8                          # of LoRA, on every linear layer
beta: 0                          # the weight of the KL penalty
method: 0shot                    # how items are prompted
reply_tokens: 48                 # the cap on a reply that is more than one letter
dtype: float32
activation_checkpointing: false
checks: 40                       # held-out prompts that are scored before and after
