"""Two people with private goals and secrets, and the agent that tracks the intentions of the other."""
