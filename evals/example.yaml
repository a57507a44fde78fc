# The worked example of the one-shot methods. It was written for this file and is no scenario of any split.
# Any condition of `paper` can be shown, and its key comes from the graph.
default: 0_forward_belief_false_belief
slots:
  context: Tamsin looks after the hives at a city allotment.
  desire: Tamsin wants to light her smoker before she opens the first hive.
  initial_percept: She puts a box of matches into the pocket of her bee suit and hangs the suit on the shed door.
  initial_belief: Tamsin believes that the matches are in her bee suit.
  event: A fellow gardener borrows the matches for a bonfire and leaves them on the compost bin.
  aware: Tamsin is sitting on the shed step all this time, and follows the gardener with her eyes.
  unaware: Tamsin is at the far end of the plot all this time, with her back to the shed.
  action_old: Tamsin carries her smoker to the shed door and reaches into the pocket of her bee suit.
  action_new: Tamsin carries her smoker past the shed door and over to the compost bin.
  belief_question: Where does Tamsin believe the matches are?
  belief_old: Tamsin believes the matches are in her bee suit.
  belief_new: Tamsin believes the matches are on the compost bin.
  action_question: What will Tamsin do next?
  will_old: Tamsin will reach into the pocket of her bee suit.
  will_new: Tamsin will walk over to the compost bin.
  random_event: A robin lands on the roof of the shed and flies off again.
  aware_random: Tamsin watches the robin come and go.
  unaware_random: Tamsin is bent over her boots and misses the robin.
