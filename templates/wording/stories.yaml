# The sentences of the `nested` stories, which are model-written. ${…} is a slot of the scenario, or a part of the event.
# By the number of people; the last serves for more.
opening:
  2: ${scene} ${check} ${state}. Both are ${here}.
  3: ${scene} ${check} ${state}. They say so to ${more}, who is ${here} with them.
  4: ${scene} ${check} ${state}. They say so to ${more}, who are ${here} with them.
rules: >-
  All of them go by the last thing that they saw or were told about ${thing}, and know this of each other. They make no
  guesses about what happens in their absence, and just coming back reveals nothing.

# Where there are several, each person has one.
events:
  leave:
    - After a while, ${who} goes off, out of sight and earshot.
    - Soon after that, ${who} walks well away.
    - A bit later, ${who} leaves to run an errand.
  arrive:
    - After a while, ${who} comes back.
    - Soon after that, ${who} is back ${here}.
    - A bit later, ${who} returns from outside and settles down again.
  change:
    - Then ${actor} ${makes}, ${openly}.
  tell:
    - At one point, ${who} remarks to everyone ${here} that ${state}.
  tell_privately:
    - At one point, ${who} sends ${to} a private message, read at once, saying that ${state}.
  lie:
    - At one point, ${who} lies to everyone ${here}, claiming that ${state}.
  lie_privately:
    - At one point, ${who} lies to ${to} in a private message, read at once, claiming that ${state}.
  watch:
    - Unknown to the others, ${who} has crept close enough to see and hear this and who is there, and then slips off again.
  distracted:
    - Unknown to the others, ${who} is lost in thought just then, and takes in none of this.

asides:
  - Meanwhile, ${who} wonders what to have for dinner.
  - Meanwhile, ${who} reties a loose shoelace.
  - Meanwhile, ${who} remembers an unpaid bill.
  - For a moment, ${who} hums an old tune.
  - For a moment, ${who} feels a sneeze coming on.
  - Around this time, ${who} finds a coin in a pocket.
  - Around this time, ${who} makes a mental note to call a cousin.
  - Around this time, ${who} stretches a stiff shoulder.
  - Somewhere a dog barks twice.
  - An aeroplane passes far overhead.
  - The day is getting warmer.
  - A car alarm goes off in the distance, and stops.

question: At the end, what does ${first} ${rest}${verb} about ${thing}?
option: ${all} believes that ${state}.
