name: persuasion
about: Which truths to tell, so that people with different values and knowledge all choose one plan.
engine: persuasion
levels: [1, 2, 3, 5]
