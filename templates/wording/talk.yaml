# The lines of the `dialogue` suite, which are model-written.
settings:
  - ${people} are sitting round a table at a neighbour's garden party.
  - ${people} have found a corner of the canteen during a long training day.
  - ${people} are sharing a picnic blanket at an open-air concert, before the music starts.
  - ${people} are waiting together in an airport lounge, as their flight is delayed.
  - ${people} have a table to themselves at a school reunion.
  - ${people} are passing the time in the saloon of a slow ferry.
  - ${people} are sitting by the fire at a campsite.
  - ${people} are chatting at the back of the hall during a colleague's leaving do.
rules: Whoever steps away hears nothing until they are back, and nothing is said but what follows.

leaving:
  - Sorry, I have to take this call. Back in a bit.
  - I'm going to find something to drink. Carry on without me.
  - Oh, I've left my jacket somewhere. I'd better go and look for it.
  - Excuse me a minute, I need to find the toilets.
  - Hang on, that's an old friend of mine over there. I must go and say hello.
  - I need to stretch my legs. I won't be long.
  - My phone's about to die, so I'm off to borrow a charger.
  - I promised to ring my mother about now. See you shortly.
  - I'm starving. I'll go and see if there's any food.
  - I've spilt something on my sleeve. Let me go and rinse it.
  - I think I dropped my keys on the way here. I'll be back.
  - I've got to send one email, and I need some quiet for it. Excuse me.
  - I'm going to fill up my water bottle. Keep my seat.
  - I'm getting a headache. I'll go and ask whether anyone has a tablet.
farewells:
  - See you in a bit, ${who}.
  - Take your time.
  - Don't get lost, ${who}!
  - All right, off you go.
  - Hurry back, ${who}.
  - No problem.
returning:
  - I'm back. That took longer than I thought.
  - Here I am again. Is this still my seat?
  - Right, that's sorted. Hello again.
  - Sorry about that. I'm all yours now.
  - Back at last! You wouldn't believe the queue.
  - Hello again. Budge up a little, would you?
  - Well, that was a wasted trip. Anyway, I'm back.
  - Made it back. I got completely turned around out there.
  - There you are. I nearly walked straight past you.
  - Done! Did you miss me?
  - I'm back, and this time I'm sitting down properly.
  - Phew. It's much nicer over here with you.
welcomes:
  - Welcome back, ${who}.
  - There you are, ${who}!
  - We were about to send a search party.
  - Come and sit down, ${who}.
  - Oh good, it's you.
  - Perfect timing, ${who}.
stalls:
  - Ah, now there's a story. Let me finish this mouthful.
  - I wondered when someone would ask. Give me a second.
  - Funny you should ask. Where do I start?
  - Do you really want to know? It's been quite a saga.
  - Ha! I might have some news there.
  - Hmm, I'm not sure I should say.
urgings:
  - Go on, don't keep us in suspense.
  - Come on, I've been dying to know.
  - Take your time. I'm not in any hurry.
  - Out with it! You can't stop there.
  - Well, now you have to say.
  - I'm all ears.
resumptions:
  - Well, to answer the question.
  - All right, since I was asked.
  - So, here's the answer.
  - Anyway, about that question.
  - OK, I'll answer that now.

# The options of the question on the fact are both mentioned. Each line has a twin with the same words in the other order.
answers:
  - You're the first to hear. It was nearly ${rejected}, but it's ${value}.
  - You're the first to hear. It's ${value}, but it was nearly ${rejected}.
  - I only decided this morning. Not ${rejected} after all, ${value}.
  - I only decided this morning. ${Value}, not ${rejected} after all.
  - I haven't told a soul yet. Instead of ${rejected}, I went for ${value}.
  - I haven't told a soul yet. I went for ${value}, instead of ${rejected}.
  - I've kept it quiet until now. In the end ${rejected} lost out to ${value}.
  - I've kept it quiet until now. In the end ${value} won out over ${rejected}.
relays:
  - You missed some news earlier. ${Fact}, not ${rejected}.
  - You missed some news earlier. Never mind ${rejected}, ${fact}.
reactions:
  - Oh, good choice.
  - Really? I'd never have guessed.
  - That sounds just right.
  - Ha, I'd have gone the other way.
  - Well, I'm glad that's settled.
  - Interesting! I can see why.
  - Lovely. I hope it works out.
  - Huh. That does surprise me.
chatter:
  - [Is it me or is it getting chilly?, "It's you. I'm boiling."]
  - [I can't believe how fast this year has gone., "Don't. I still have last year's list on the fridge."]
  - [Has anyone got the time?, "Later than you'd think."]
  - [We really should do this more often., "We say that every time."]
  - [I slept so badly last night., "Same here. I blame the coffee."]
  - [It's busier here than I expected., "I know, I can hardly hear myself think."]
  - [I like those shoes., "Thanks! They're older than they look."]
  - [Work has been relentless lately., "Tell me about it. Let's talk about anything else."]
  - [Do you think it'll rain later?, "It will now that you've said so."]
  - [I keep meaning to read more., "I keep buying the books, at least."]

topics:
  - opener: Did you ever settle on a name for the puppy, ${owner}?
    question: What has ${owner} named the puppy?
    fact: ${owner} has named the puppy ${value}
    about: the name of ${owner}'s puppy
    values: [Biscuit, Pepper, Waffle, Comet, Noodle]
  - opener: ${owner}, have you picked somewhere for your holiday?
    question: Where is ${owner} going on holiday?
    fact: ${owner} is going on holiday to ${value}
    about: ${owner}'s holiday
    values: [Portugal, Vietnam, Morocco, Iceland, Peru]
  - opener: What colour are you painting the kitchen, ${owner}?
    question: What colour is ${owner} painting the kitchen?
    fact: ${owner} is painting the kitchen ${value}
    about: the colour of ${owner}'s kitchen
    values: [yellow, green, blue, orange, grey]
  - opener: ${owner}, weren't you choosing an instrument to learn?
    question: Which instrument will ${owner} learn?
    fact: ${owner} will learn ${value}
    about: the instrument that ${owner} will learn
    values: [the cello, the trumpet, the banjo, the clarinet]
  - opener: Have you fixed a month for the wedding, ${owner}?
    question: In which month is ${owner}'s wedding?
    fact: ${owner}'s wedding is in ${value}
    about: the month of ${owner}'s wedding
    values: [February, July, September, November]
  - opener: ${owner}, which language class did you sign up for?
    question: Which language will ${owner} study?
    fact: ${owner} will study ${value}
    about: ${owner}'s language class
    values: [Korean, Swahili, Italian, Turkish, Welsh]
  - opener: So which city is it to be, ${owner}, with the new job?
    question: Which city is ${owner} moving to?
    fact: ${owner} is moving to ${value}
    about: ${owner}'s move
    values: [Toronto, Nairobi, Lisbon, Osaka, Glasgow]
  - opener: What are you baking for the charity sale, ${owner}?
    question: What will ${owner} bake for the sale?
    fact: ${owner} will bake ${value}
    about: ${owner}'s baking
    values: [scones, brownies, flapjacks, meringues]
  - opener: ${owner}, what's going in that empty bed on your allotment?
    question: What will ${owner} plant?
    fact: ${owner} will plant ${value}
    about: ${owner}'s allotment
    values: [leeks, pumpkins, strawberries, beans, garlic]
  - opener: Have you got a present for your father yet, ${owner}?
    question: What is ${owner}'s father getting?
    fact: ${owner}'s father is getting ${value}
    about: the present for ${owner}'s father
    values: [a telescope, a hammock, a teapot, a radio]
  - opener: ${owner}, you were going to take up a sport. Which one?
    question: Which sport is ${owner} taking up?
    fact: ${owner} is taking up ${value}
    about: ${owner}'s new sport
    values: [rowing, fencing, badminton, archery, judo]
  - opener: What's your costume for the carnival, ${owner}?
    question: What will ${owner} dress up as?
    fact: ${owner} will dress up as ${value}
    about: ${owner}'s costume
    values: [a pirate, a lobster, a wizard, a cactus]
  - opener: ${owner}, have you chosen what your thesis will be on?
    question: What is ${owner}'s thesis on?
    fact: ${owner}'s thesis is on ${value}
    about: ${owner}'s thesis
    values: [glaciers, volcanoes, deserts, earthquakes]
  - opener: Which day are you taking off each week, ${owner}, now that you're part-time?
    question: Which is ${owner}'s day off?
    fact: ${owner}'s day off is ${value}
    about: ${owner}'s day off
    values: [Monday, Tuesday, Wednesday, Friday]
  - opener: ${owner}, what did you call the boat?
    question: What has ${owner} called the boat?
    fact: ${owner} has called the boat ${value}
    about: the name of ${owner}'s boat
    values: [Puffin, Marigold, Drifter, Halcyon]
  - opener: What are you putting down on the hall floor, ${owner}?
    question: What will ${owner} lay in the hall?
    fact: ${owner}'s hall will be laid with ${value}
    about: ${owner}'s hall floor
    values: [oak, slate, cork, carpet]
  - opener: ${owner}, did you decide on a design for the tattoo?
    question: What will ${owner}'s tattoo be?
    fact: ${owner}'s tattoo will be ${value}
    about: ${owner}'s tattoo
    values: [a fern, a whale, a compass, a moth]
  - opener: Where are you going to volunteer, ${owner}?
    question: Where will ${owner} volunteer?
    fact: ${owner} will volunteer at ${value}
    about: ${owner}'s volunteering
    values: [the library, the hospice, the museum, the zoo]
  - opener: ${owner}, what's the main course for your big dinner?
    question: What will ${owner} cook for the dinner?
    fact: ${owner} will cook ${value}
    about: ${owner}'s dinner
    values: [risotto, curry, dumplings, paella, goulash]
  - opener: Have you picked a pet for the children, ${owner}?
    question: What pet is ${owner} getting?
    fact: ${owner} is getting ${value}
    about: ${owner}'s new pet
    values: [a rabbit, a tortoise, a parrot, a hamster]
  - opener: ${owner}, what sort of novel are you going to write?
    question: What sort of novel will ${owner} write?
    fact: ${owner} will write ${value}
    about: ${owner}'s novel
    values: [a thriller, a romance, a western, a satire]
  - opener: Which evening course did you go with, ${owner}?
    question: What is ${owner}'s evening course in?
    fact: ${owner}'s evening course is in ${value}
    about: ${owner}'s evening course
    values: [pottery, astronomy, welding, calligraphy]
  - opener: ${owner}, what will your market stall sell?
    question: What will ${owner}'s stall sell?
    fact: ${owner}'s stall will sell ${value}
    about: ${owner}'s stall
    values: [candles, cheese, hats, soap, maps]
  - opener: What tree are you getting for the front garden, ${owner}?
    question: What tree has ${owner} ordered?
    fact: ${owner} has ordered ${value}
    about: ${owner}'s tree
    values: [a birch, a maple, a fig, a magnolia]
