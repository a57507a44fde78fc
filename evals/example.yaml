# The worked example of the one-shot methods. It was written for this file and is no scenario of any split.
story: >-
  Tamsin looks after the hives at a city allotment. Tamsin wants to light her smoker before she opens the first hive.
  She puts a box of matches into the pocket of her bee suit and hangs the suit on the shed door. A fellow gardener
  borrows the matches for a bonfire and leaves them on the compost bin. Tamsin is at the far end of the plot all this
  time, with her back to the shed.
question: Where does Tamsin believe the matches are?
options:
  - Tamsin believes the matches are on the compost bin.
  - Tamsin believes the matches are in her bee suit.
answer: 1
reasoning: >-
  Tamsin put the matches into her bee suit herself, so that is where she first believed them to be. The gardener then
  moved them to the compost bin. Tamsin was far away and facing the other way, and nobody has told her, so nothing has
  changed her belief.
