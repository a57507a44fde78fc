# The sentences of the `nested` stories, which are model-written. ${…} is a slot of the scenario, or a part of the event.
# By the number of people; the last serves for more.
opening:
  2: ${scene} ${check} ${state}. Both are ${here}.
  3: ${scene} ${check} ${state}. They say so to ${more}, who is ${here} with them.
  4: ${scene} ${check} ${state}. They say so to ${more}, who are ${here} with them.
rules: >-
  All of them go by the last thing that they saw or were told about ${thing}, and know this of each other. They make no
  guesses about what happens in their absence, and just coming back reveals nothing.

# Where there are several, each person has one. Leaving, arriving and asides take ten words, so length shows no event.
events:
  leave:
    - After a while, ${who} goes out of sight and earshot.
    - Soon after that, ${who} goes off somewhere else for now.
    - A bit later, ${who} leaves to run a quick errand.
  arrive:
    - After a while, ${who} comes back to the same spot.
    - Soon after that, ${who} is back in the same place.
    - A bit later, ${who} returns and settles down once more.
  change:
    - Then ${actor} ${makes}, ${openly}.
  tell:
    - Next, ${who} remarks to everyone ${here} that ${state}.
  tell_privately:
    - Next, ${who} sends ${to} a private message, read at once, saying that ${state}.
  lie:
    - Next, ${who} lies to everyone ${here}, claiming that ${state}.
  lie_privately:
    - Next, ${who} lies to ${to} in a private message, read at once, claiming that ${state}.
  watch:
    - Unknown to the others, ${who} has crept close enough to see and hear the change just described, and who is there, and slips off again having caught that one change only.
  distracted:
    - Unknown to the others, ${who} is lost in thought during the change just described, and misses that one change only.

asides:
  - After a while, ${who} wonders what to have for dinner.
  - After a while, ${who} remembers a bill that needs paying.
  - After a while, ${who} starts to hum an old tune.
  - Soon after that, ${who} feels a slight sneeze coming on.
  - Soon after that, ${who} finds a coin in a pocket.
  - Soon after that, ${who} rubs at a rather stiff shoulder.
  - A bit later, ${who} makes a note to buy stamps.
  - A bit later, ${who} thinks of ringing an old friend.
  - A bit later, ${who} brushes some fluff off a sleeve.
  - After a while, a dog barks twice in the distance.
  - Soon after that, an aeroplane passes over very high up.
  - A bit later, a distant car alarm starts and stops.

question: At the end, what does ${first} ${rest}${verb} about ${thing}?
option: ${all} believes that ${state}.
