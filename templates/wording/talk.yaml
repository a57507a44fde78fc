# The lines of `dialogue`, which are model-written. ${…} is a slot of the scenario, or a part of the event.
# The last quarter of each list is held out of training.
rules: >-
  People hear only what is said while they are there. Nothing is said about the matter but what is shown, and nobody
  supposes otherwise.
# For a scenario without the slots of `robust`.
party:
  scene: ${name} and ${other} are helping to plan a party.
  a_away: at a café
  actor: the organiser

earlier:
  - Earlier they checked, along with their friends ${friends}, and found that ${before}.
  - Their friends ${friends} were with them this morning when they learned that ${before}.
  - A few hours ago they explained to their friends ${friends} that ${before}.
  - First thing today, with their friends ${friends} looking on, they made sure that ${before}.
  - When they last saw their friends ${friends}, they told them all that ${before}.
  - This morning they let their friends ${friends} know that ${before}.
  - Not long ago, together with their friends ${friends}, they were told that ${before}.
  - Over breakfast they mentioned to their friends ${friends} that ${before}.
# With all the friends, some, and none.
settings:
  - ["Now they are ${a_away} with ${here}.", "Now they are ${a_away} with ${here}, waiting for ${away}.",
     "Now the two of them are ${a_away}, waiting for ${away}."]
  - ["Since then they have met up with ${here} ${a_away}.", "They have met ${here} ${a_away}, and ${away} should be along later.",
     "They are alone ${a_away}, and ${away} should be along later."]
  - ["During a break, they sit down to chat with ${here} ${a_away}.", "During a break, with no sign yet of ${away}, they are chatting with ${here} ${a_away}.",
     "During a break, with no sign yet of ${away}, they are chatting ${a_away}."]
  - ["At the moment they have some time free, and are talking to ${here} ${a_away}.", "At the moment they are expecting ${away}, and talking to ${here} ${a_away}.",
     "At the moment they are by themselves ${a_away}, expecting ${away}."]
  - ["By lunchtime they are ${a_away}, where they are joined by ${here}.", "By lunchtime they are ${a_away}, joined by ${here} but not yet by ${away}.",
     "By lunchtime the two are ${a_away}, not yet joined by ${away}."]
  - ["Later they find themselves ${a_away}, together with ${here}.", "Later they find themselves ${a_away}, with ${here} but without ${away}.",
     "Later the two find themselves ${a_away}, without ${away}."]
  - ["With an hour to spare, they are relaxing ${a_away} along with ${here}.", "With an hour to spare, they are ${a_away} with ${here}, looking out for ${away}.",
     "With an hour to spare, the two are ${a_away}, looking out for ${away}."]
  - ["Just now, having nothing much to do, they are passing the time with ${here} ${a_away}.", "Just now, until ${away} can come, they are passing the time with ${here} ${a_away}.",
     "Just now, until ${away} can come, they are passing the time ${a_away}."]
# A tale in three parts, which the second person tells. The first two are a prompt, a reply and the prompter's comment.
tales:
  - - ["You look worn out. Bad night?", "My sister's left her puppy with me, and it howled until four.", "It probably misses her."]
    - ["So how long have you got this puppy for?", "Until Sunday, if my shoes last that long. It's eaten one already.", "Give it an old slipper and hide the rest."]
    - If you fancy walking a puppy tonight, you know where I live.
  - - ["Weren't you moving house this week?", "Saturday, and I've packed exactly one box.", "That's one more than I expected."]
    - ["Have you at least booked a van for the move?", "My cousin's lending me his, as long as I do the driving.", "Then do the books last. They weigh the most."]
    - Anyway, there's a free dinner if you help me move on Saturday.
  - - ["How did your driving test go?", "I failed. I stalled right outside the test centre.", "Oh no. It happens to everyone."]
    - ["Will you take the test again soon?", "Next month. My instructor says it's only nerves.", "Then you'll sail through it."]
    - Next time we meet I'll be driving you home, you'll see.
  - - ["Have you found a birthday present for your father yet?", "No, and it's tomorrow. He says he doesn't want anything.", "They always say that."]
    - ["What about taking your father out for a meal?", "That's not a bad idea. There's a fish place he likes.", "Book it today, then, before you forget."]
    - Remind me to ring that fish restaurant, or my father gets socks again.
  - - ["What happened to your thumb?", "I tried to put up a shelf. The shelf won.", "You should have asked for help."]
    - ["Is that shelf still lying on your floor?", "It is, and I've started keeping books on it there.", "You can borrow my drill at the weekend."]
    - I'm going home to have another go at that shelf. Wish me luck.
  - - ["You're humming. What's the tune?", "Sorry. I've joined a choir, and we have a concert on Friday.", "You kept that quiet!"]
    - ["Are you nervous about the concert?", "Terrified. They've given me two lines on my own.", "You'll be fine once you start."]
    - I'll put a ticket aside for Friday, so no excuses.
  - - ["Did your parcel ever turn up?", "Yes, at a house with the same number two streets away.", "At least they were honest about it."]
    - ["What was in that parcel, anyway?", "A winter coat, and after all that it's two sizes too big.", "You could always wear three jumpers."]
    - I suppose I'd better go and send that coat back.
  - - ["How are your tomatoes coming along?", "Too well. I've got forty, and they all ripened on the same day.", "That's a nice problem to have."]
    - ["What will you do with all those tomatoes?", "Soup, I think, if I can find a big enough pan.", "Freeze some, or you'll be sick of it."]
    - You're getting a jar of tomato soup, whether you like it or not.
# The first person has news, and the second replies.
updates:
  - ["Hang on, I've had a text from ${actor}. There's been a change, and now ${after}.", "Really? Good thing you looked."]
  - ["Oh, a message from ${actor}. Apparently ${after} now.", "Nothing stays put for long, does it?"]
  - ["Sorry, that's my phone. According to ${actor}, things have changed and ${after}.", "Oh, I'm glad we found out."]
  - ["Wait, ${actor} has just texted. There's been a rethink, and ${after}.", "Well, it's as well to know."]
  - ["Before I forget, I've just heard from ${actor} that ${after} now.", "Typical. We needn't have bothered checking."]
  - ["Oh, here's some news from ${actor}. As of five minutes ago, ${after}.", "Right, I'll bear that in mind."]
  - ["Huh. A note from ${actor} says there's been a switch, and ${after}.", "That's worth knowing."]
  - ["My phone's buzzing. It's ${actor}, to say it's all changed and ${after}.", "Oh well, that's that, then."]
# What a friend does and says. Each is one sentence, and the two lists have the same lengths, so that shape tells nothing.
arrivals:
  - [arriving out of breath, "Sorry I'm late, the bus never came."]
  - [joining them, "There you are, this place takes some finding!"]
  - [turning up with drinks, "These are to make up for keeping you waiting."]
  - [hurrying in, "Made it, though the traffic was dreadful."]
  - [walking up, "Hello, that errand took far longer than it should have."]
  - [appearing at last, "Don't ask, it involved a lost key."]
  - [strolling over, "Sorry, an old neighbour wanted a chat."]
  - [arriving, "Hello, and thanks for waiting."]
  - [coming over, "I thought I'd find you here."]
  - [just arriving, "I got held up on the phone, as usual."]
  - [running up, "I'm here, I'm here, I overslept."]
  - [showing up, "What a morning I've had!"]
  - [arriving with a parcel, "The queue at the post office was endless."]
  - [catching up with them, "I went to the wrong place first."]
  - [finally getting there, "Is there room for one more?"]
  - [wandering in, "Hello, you two, I hope I'm not too late."]
departures:
  - [leaving in a hurry, "Oh dear, the shops will be shut soon."]
  - [heading off, "I hate to rush, but there's my bus."]
  - [going off with a wave, "I promised to help carry some boxes, so bye."]
  - [hurrying away, "Oh no, I've left my bag somewhere!"]
  - [setting off, "I have a parcel to post, so see you later."]
  - [leaving at last, "I really must get back to work."]
  - [dashing away, "Sorry, my aunt is expecting a visit."]
  - [leaving, "I'm off, or I'll be late."]
  - [walking off, "I need to go and ring home."]
  - [just leaving, "I'm due at the dentist's in ten minutes."]
  - [running off, "Help, I forgot about the children!"]
  - [slipping away, "That's my lift, bye now!"]
  - [leaving with a yawn, "I'm going home for a nap before tonight."]
  - [saying goodbye and going, "I've got a neighbour's cat to feed."]
  - [finally heading home, "It's been lovely, but I'm expected."]
  - [wandering off, "I'll leave you to it, I have errands to run."]
# Without the first person, and with.
endings:
  - ["Later, when ${absent} have gone home, ${other} runs into ${here}.", "Later, with ${away} gone for the day, ${name} and ${other} run into ${here}."]
  - ["That evening ${other} meets ${here}, without ${absent}.", "That evening ${name} and ${other} meet ${here}, without ${away}."]
  - ["Afterwards, with ${absent} busy elsewhere, ${other} bumps into ${here}.", "Afterwards, with ${away} busy elsewhere, ${name} and ${other} bump into ${here}."]
  - ["At the end of the day, having said goodnight to ${absent}, ${other} comes across ${here}.", "At the end of the day, having said goodnight to ${away}, ${name} and ${other} come across ${here}."]
relays:
  - By the way, you missed some news. It seems ${after} now.
  - I don't think you heard, but there's been a change, and ${after}.
  - Oh, I meant to tell you. Word came earlier that ${after} now.
  - You should know that things have changed, and ${after}.
