# The phrasings of the `nested` stories, which are model-written. ${…} is a slot of the scenario, or a part of the event.
# The last quarter of each list is held out of training.
rules: >-
  Everyone goes by the last thing that they saw or were told about the matter, and knows this of the others. Whoever
  hears a claim believes it, and takes the speaker to believe it. Messages are private, and read at once. Nobody guesses
  at what they may have missed, or at what others saw while they were away, and coming back reveals nothing.
opening: ${scene} ${check} ${state}.
# For two people, and for more.
alone:
  - Both stay ${here} for now.
  - They settle down ${here}.
  - For a while they wait ${here}.
  - Neither leaves just yet.
company:
  - They mention this to ${who}, who ${is} ${here} too, and then everyone gets on with a busy day.
  - So ${who}, waiting ${here} with them, ${is} told the same, before the day's errands begin.
  - They pass this on to ${who}, and all stay ${here} for a moment to share out the day's jobs.
  - ${who} ${is} ${here} as well and hear${s} this, though nobody can stay put for long today.
  - They tell ${who}, who ${is} with them ${here} and, like them, ${has} plenty to fit in.
  - Having come along with them, ${who} ${is} ${here} to learn this, and they all have things to see to.
  - They share the news with ${who}, also ${here}, and it turns into a day of comings and goings.
  - When ${who} ${has} joined them ${here}, they explain this, and then each has business to attend to.

# People who move one after another share a clause, and two clauses share a sentence.
going: ["step${s} out", "slip${s} away", "go${es} off", "head${s} out", "hurr${ies} off", "pop${s} out", "wander${s} off",
        "leave${s}"]
purposes: [to make a few calls, in search of something to eat, to meet a friend who has lost the way, for some fresh air,
           to look for a mislaid jacket, for a cold drink, to sort out a problem at home, on an errand,
           to borrow a phone charger, for lunch, to catch the post, to greet an old neighbour, for a coffee,
           to help carry some boxes, for a walk, to ask about the way home, to hunt for a dropped key, for a break,
           to return a borrowed umbrella, to see what the weather is doing, to get some change, to do some shopping,
           to fetch some notes, for a look round]
coming: ["come${s} back", "return${s}", "walk${s} back in", "${is} back ${here}", "reappear${s}", "drift${s} back in",
         "turn${s} up again", "get${s} back", "stroll${s} back in", "arrive${s} back", "make${s} it back",
         "${is} ${here} once more"]
# For those who go and come back, and come and go again, while nothing else happens.
not_for_long: ["but ${is} soon back", "but return${s} before long", "and come${s} straight back", "and hurr${ies} back",
               "but soon return${s}", "and then come${s} back", "but quickly reappear${s}", "and promptly return${s}",
               "before coming back", "returning minutes later", "and get${s} back quickly", "but ${is} back shortly"]
looking_in: ["look${s} in briefly and leave${s} again", "drop${s} by for a moment and go${es} off again",
             "come${s} back for a jacket and head${s} out once more", "call${s} in to say hello and then leave${s}",
             "dash${es} in for a pen and out again", "stop${s} by, only to leave again at once",
             "return${s} for a bag and set${s} off again", "pay${s} a flying visit and ${is} gone again",
             "step${s} in, check${s} the time and leave${s}", "reappear${s} for a minute before going off again",
             "pop${s} in and straight out again", "nip${s} back for a scarf and disappear${s} again"]
one_move:
  - ${first}.
  - After a while, ${first}.
  - Before long ${first}.
  - Eventually ${first}.
  - Then ${first}.
  - Some minutes later, ${first}.
  - In due course ${first}.
  - Presently ${first}.
two_moves:
  - ${first}, and ${second}.
  - ${first}, after which ${second}.
  - ${first}, and a moment later ${second}.
  - Soon after ${first}, ${second}.
  - ${first} shortly before ${second}.
  - In time ${first}, and later ${second}.
  - ${first}, and not long afterwards ${second}.
  - First ${first}, and then ${second}.

# A scenario's own reason serves for the first change each way.
causes: [after another phone call, having had second thoughts, following new instructions, whose plans have shifted,
         at somebody's request, after a complaint, with an apology for the muddle, on a colleague's advice]
openly_again: [and again tells everyone present the result, and lets the room know the result as before,
               making this just as plain to those present, and once more explains it to whoever is there,
               saying so aloud to the room, and keeps all who are present informed,
               again in a way that nobody present could miss, and reports the outcome to anyone in the room]
events:
  change:
    - A little later ${actor}, ${cause}, ${makes}, ${openly}.
    - A few minutes after that, ${actor}, ${cause}, ${makes}, ${openly}.
    - Shortly afterwards ${actor}, ${cause}, ${makes}, ${openly}.
    - Some time later ${actor}, ${cause}, ${makes}, ${openly}.
    - By and by ${actor}, ${cause}, ${makes}, ${openly}.
    - Ten minutes on, ${actor}, ${cause}, ${makes}, ${openly}.
    - Half an hour later ${actor}, ${cause}, ${makes}, ${openly}.
    - Not much later ${actor}, ${cause}, ${makes}, ${openly}.
  tell:
    - ${who} mentions aloud, for anyone who missed it, that ${state}.
    - To keep everyone ${here} up to date, ${who} points out that ${state}.
    - The subject comes up, and ${who} tells the room that ${state}.
    - In case it matters, ${who} announces that ${state}.
    - ${who} thinks it worth saying out loud that ${state}.
    - Breaking a silence, ${who} informs all present that ${state}.
    - ${who} lets everyone there know that ${state}.
    - Before anyone makes plans, ${who} calls out that ${state}.
  tell_privately:
    - ${who} texts ${to} that ${state}.
    - Thinking it may be useful, ${who} messages ${to} to say that ${state}.
    - As a favour, ${who} lets ${to} know by text that ${state}.
    - ${who} taps out a quick message telling ${to} that ${state}.
    - To prevent a mix-up, ${who} writes to ${to} that ${state}.
    - A private note from ${who} tells ${to} that ${state}.
    - ${who} drops ${to} a line, explaining that ${state}.
    - Being considerate, ${who} updates ${to} by text, saying that ${state}.
  lie:
    - In a mischievous mood, ${who} lies to the room that ${state}.
    - For a prank, ${who} falsely announces that ${state}.
    - Hoping to stir things up, ${who} tells everyone present the lie that ${state}.
    - With a straight face, ${who} claims aloud, falsely, that ${state}.
    - To win a dare, ${who} lies out loud that ${state}.
    - Still sore from an old quarrel, ${who} falsely assures all who are there that ${state}.
    - Unable to resist a trick, ${who} declares, quite falsely, that ${state}.
    - Out of boredom, ${who} fools the company with the lie that ${state}.
  lie_privately:
    - For a prank, ${who} texts ${to} the lie that ${state}.
    - To settle an old score, ${who} messages ${to}, falsely claiming that ${state}.
    - Feeling mischievous, ${who} lies to ${to} by text that ${state}.
    - As a practical joke, ${who} writes to ${to}, quite falsely, that ${state}.
    - Still annoyed about last week, ${who} sends ${to} the lie that ${state}.
    - Just to see what happens, ${who} falsely tells ${to} in a message that ${state}.
    - On a whim, ${who} tricks ${to} with a text that falsely says ${state}.
    - Owing ${to} a bad turn, ${who} sends a private lie that ${state}.
  # These follow their change.
  watch:
    - Passing the door unnoticed just then, ${who} takes in the whole scene before moving on.
    - Nobody spots ${who}, who catches all of this through a window and then carries on.
    - Unseen by the others, ${who} happens to glance in, sees this and who is there, and walks on.
    - ${who}, going by outside, witnesses it all without being noticed, but does not stop.
    - As it happens ${who} has doubled back, and observes everything unseen before setting off again.
    - From the doorway, where nobody is looking, ${who} sees and hears this and hurries on.
    - Unknown to anyone, ${who} gets a clear view of all that in passing.
    - On the way past, ${who} peeps in unobserved for just long enough to follow this.
  distracted:
    - Nobody realises that ${who} has earphones in and misses this completely.
    - ${who} seems to be listening, but is daydreaming and takes none of it in.
    - Unknown to the rest, ${who} has nodded off for a moment and misses it.
    - ${who} nods along convincingly, but is reading a message and misses every word.
    - Though no one can tell, ${who} is lost in a worry and misses the whole thing.
    - This goes right past ${who}, who only looks attentive.
    - It escapes everyone that ${who} is deep in a crossword and misses all of that.
    - ${who} appears to follow, yet has been miles away and takes in nothing.

# Things that someone may do in the room or out of it, of many lengths. The twin has one where the story has a move.
doings:
  - checks the time
  - gets a reminder about supper
  - answers a short message from home
  - takes a quick call from an old friend
  - remembers a birthday and sends off a hasty greeting
  - spends a few minutes sorting out the plans for the weekend
  - rings a neighbour to ask whether a long-awaited parcel has come yet
  - sends a message to thank an uncle for a very generous present
  - has a quick word on the phone with a cousin who wants advice about a second-hand bicycle
  - texts home
  - looks up the weather
  - replies to a party invitation
  - makes a shopping list for later
  - phones the dentist to put off an appointment
  - hears from a sister, who has just passed an exam
  - calls the garage to find out when the car will be ready
  - books a table for supper at a little place that a friend has recommended
  - writes a long message to a friend who has recently moved abroad and is feeling homesick
  - phones home
  - reads a friend's message
  - checks the times of the buses
  - pays an overdue bill by phone
  - sends a photo to a favourite aunt
  - arranges a lift home with a helpful next-door neighbour
  - orders a new pair of boots in good time for the winter
  - gets a call from a niece, who is starting a new job
  - rings the family to say that supper may have to wait tonight
  - catches up on a long string of messages from relatives who are planning a reunion
# The second distractor ends the story.
endings:
  - By the end of it all, everyone is ready for a rest.
  - And so a rather hectic day draws to a close.
  - Before they know it, it is time to go home.
  - It is late before anyone has a moment to sit down.
  - With so much going on, the time has flown.
  - At last the jobs are done for the day.
  - None of them has had such a busy day for weeks.
  - Soon there is nothing left to do but think about supper.
asides: [The day wears on., An hour goes by., For a while all is quiet., Things settle down for a time.,
         The minutes slip past., There is a lull., The place is peaceful for a bit., Time passes slowly.]

question: At the end, what does ${first} ${rest}${verb} about ${thing}?
option: ${all} believes that ${state}.
