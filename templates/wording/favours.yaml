# The situations of `bigtom play favour`, which are model-written. Any need fits any favour, and no offer meets two needs.
# Each favour has the hint of its own number, so a favour that is held out of training brings new hints too.
scene: >-
  {name} has asked {other} to {favour} next Saturday, and {other} has hesitated. Something stands in the way, but
  {other} is a private person and has not said what.
goal: To have {other} agree to help.
asking: [I would love to have you there., Is it a bad time?, What do you say?]
hedges: [I'll have to think about it., It's a little awkward., I really couldn't say.]

favours:
  - help run the library's book fair in the next town
  - help at the hospice's open day on the far side of the city
  - help with the rowing club's regatta down at the estuary
  - help run a stall at the county show
  - help at a cousin's wedding in a village hall
  - help with the museum's family day at the old quarry
  - help run the choir's festival in a country church
  - help at the school's reunion in a hotel by the coast
  - help with the food bank's collection at an out-of-town market
  - help run the chess club's tournament in the county town

needs:
  - goal: To have their six-year-old looked after, since nobody else is home that day.
    offer: My sister could look after your child for the whole day.
    hints:
      - Saturdays are when the little one has me all to herself.
      - Our babysitter has just gone off to university.
      - You can't leave a six-year-old with a sandwich and a key.
      - School doesn't run at weekends, more's the pity.
      - My son would be climbing the walls within ten minutes.
      - I'm the only parent in the house that week.
      - Her grandmother used to take her, before she moved away.
      - The weekend playgroup is full until the summer.
      - I'd have a small boy hanging on to my sleeve throughout.
      - Since the divorce, the kids are mine every other weekend.
  - goal: To have their anxious dog cared for, since it cannot be left alone.
    offer: My neighbour would gladly walk and mind your dog that day.
    hints:
      - Biscuit howls if the house is empty for an hour.
      - The kennels want a month's notice these days.
      - Last time I was out all day, the puppy ate the sofa.
      - A spaniel needs two long walks, whatever else is on.
      - I don't suppose that they let pets in.
      - Someone has to be there with the lead at noon.
      - The rescue centre warned me that he hates being left.
      - The people next door have complained about the barking.
      - My old collie frets and scratches at the door.
      - The vet says that she mustn't be on her own yet.
  - goal: To have someone sit with their frail father, whom they care for.
    offer: I can get a trained carer to sit with your elderly father.
    hints:
      - Dad hasn't been steady since his fall.
      - Somebody has to see that he takes his pills at noon.
      - He's ninety now, and he leaves the gas on.
      - The day centre for the old folk is shut at weekends.
      - Ever since my father moved in, I hardly go out.
      - He gets confused if he wakes and nobody is there.
      - The home help only comes on weekdays.
      - I promised Mum that I'd never leave him by himself.
      - Last week the old man wandered off in his slippers.
      - Looking after a parent is a job in itself.
  - goal: To get there and back, since they have no car and no bus goes there.
    offer: I could pick you up at your door and drive you home again.
    hints:
      - They've cut the weekend buses, you know.
      - My car has been at the garage for three weeks.
      - It's a good fifteen miles from my place, isn't it?
      - I never did pass my driving test.
      - The nearest station is an hour's walk from there.
      - I sold the van in the spring, and I do miss it.
      - It's rather far to go on a bicycle.
      - There's a rail strike that weekend, I hear.
      - I looked at the timetable, and nothing goes that way.
      - Without wheels, anywhere out of town might be the moon.
  - goal: To make up the day's wages that they would lose, and cannot spare.
    offer: We can pay you a proper fee, to cover any wages you lose.
    hints:
      - Saturday is when I earn the most.
      - The rent has gone up again this month.
      - If I don't work, I don't get paid.
      - I've been taking every extra hour that they'll give me.
      - Volunteering is lovely for those who can afford it.
      - There's a stack of bills on my kitchen table.
      - I'm already at the bottom of my overdraft.
      - Things are very tight until payday.
      - The bank has been writing to me about the loan.
      - A day's takings is a week's groceries for us.
  - goal: To avoid lifting anything, because of their bad back.
    offer: You wouldn't lift a thing, since others will do the carrying.
    hints:
      - There are always so many boxes at these things.
      - My physiotherapist would have something to say.
      - I could hardly straighten up after moving a chair last week.
      - Those trestle tables weigh a ton.
      - That slipped disc never really healed.
      - I suppose that there's a van to be unloaded.
      - These days I can't bend to tie my own shoes.
      - The doctor said nothing heavier than a kettle.
      - My spine isn't what it was.
      - I spent three days flat on the floor after hauling some crates.
  - goal: To avoid speaking before an audience, which terrifies them.
    offer: You'd stay behind the scenes, and never have to give a speech.
    hints:
      - Last year the helpers were each handed the microphone.
      - My mouth goes dry when a roomful of faces turns to me.
      - I suppose that somebody has to make the announcements.
      - I once froze on a stage, and I still dream about it.
      - Would there be a few words of welcome to say?
      - I'm no good in front of a crowd.
      - My stammer comes back when people are listening.
      - I was sick with nerves before my brother's toast.
      - Some people love the spotlight, and I've never understood it.
      - I'd sooner scrub floors than address an audience.
  - goal: To keep away from their former partner, who may be helping too.
    offer: I'll arrange the rota so that you never run into your ex.
    hints:
      - Who else is on the list of helpers, as it happens?
      - I hear that Sam is involved this year, and we used to be married.
      - It's only been two months since the break-up.
      - There's one face that I'm not ready to see.
      - We used to go to that together, back when we were a couple.
      - It didn't end well between me and one of your volunteers.
      - I've been crossing the street to avoid a certain person.
      - An old flame of mine never misses it.
      - I gave the ring back, and we haven't spoken since.
      - Would my former boyfriend be there, do you know?
  - goal: To sleep in the morning, since they work through the night before.
    offer: You could sleep in, and not start until the late afternoon.
    hints:
      - I don't get off shift until six in the morning.
      - These things always begin at the crack of dawn.
      - They've put me on nights all that week.
      - I'm no use to anyone before noon just now.
      - When you're having breakfast, I'm going to bed.
      - I'd be yawning my head off by nine.
      - Friday is my turn to stay up on the ward.
      - I'd have been awake for twenty hours by then.
      - An early start is the one thing that I can't manage.
      - I'd be coming straight from the overnight at the depot.
  - goal: To be given credit this time, since their work went unthanked before.
    offer: Your name would be in the programme, with our public thanks.
    hints:
      - I read last year's list of acknowledgements very carefully.
      - Funny how the chairman got all the applause last time.
      - Some of us do the work, and others get the flowers.
      - I don't suppose that anyone remembers who organised the last one.
      - The newsletter mentioned everybody, or nearly everybody.
      - One does get tired of being taken for granted.
      - I never had so much as a card afterwards.
      - It was my idea originally, not that you'd know it.
      - A little recognition goes a long way.
      - I was cropped out of the photograph in the paper.
  - goal: To be sure of food that is safe for their severe nut allergy.
    offer: I'll see that all the food there is safe for your allergy.
    hints:
      - Who's doing the catering, do you know?
      - The last buffet that I went to ended in an ambulance.
      - Home-made cakes never come with a list of ingredients.
      - I have to carry two adrenaline pens everywhere.
      - There were bowls of peanuts all over the place last time.
      - Eating away from home is always a gamble for me.
      - One crumb of the wrong thing and my throat swells up.
      - I have to read every label before I take a bite.
      - I hope that lunch isn't from that satay place.
      - Even a trace of walnut brings me out in hives.
  - goal: To have time to study for an exam on the Monday after.
    offer: You'd have a quiet room and hours off to revise for your exam.
    hints:
      - I've still got nine chapters to get through by Monday.
      - If I fail this paper again, I lose the diploma.
      - My finals begin two days later.
      - I've been living on flashcards and coffee.
      - My tutor says that I'm behind with the syllabus.
      - That weekend was meant for my textbooks.
      - There's a big test coming up on my course.
      - I scored badly in the mock, and the real one is close.
      - I'd meant to spend the day cramming.
      - I haven't even opened my lecture notes.
  - goal: To have someone at home to let in the plumber, who is due that day.
    offer: My brother can wait at your house to let the workman in.
    hints:
      - They said any time between eight and six, as they do.
      - The boiler has been out for a fortnight, and Saturday was the first slot.
      - There's a bucket under my kitchen ceiling.
      - If nobody answers the door, the engineer won't be back for a month.
      - It took me weeks to book someone for those pipes.
      - A man is supposed to be coming about the drains.
      - I've had no hot water since Tuesday.
      - The repair people won't take a key from under the mat.
      - That's the day when the leak is finally being fixed.
      - Somebody has to show the plumber where the stopcock is.
  - goal: To avoid being seen in shabby clothes, since they own nothing smart.
    offer: I can lend you a smart outfit that will fit you nicely.
    hints:
      - Everyone looked so well dressed in last year's photographs.
      - My one good jacket has gone at the elbows.
      - Is there a dress code?
      - The moths have been through my wardrobe.
      - I own nothing but jeans and overalls.
      - My best suit hasn't buttoned up for years.
      - I suppose that it's all ties and polished shoes.
      - I'd look like a scarecrow beside the others.
      - I really haven't a thing to wear.
      - It sounds rather formal for these old trainers.
  - goal: To keep away from loud noise, which gives them migraines.
    offer: I'd put you well away from the loudspeakers and the noise.
    hints:
      - Will that brass band be playing again?
      - My ears rang for two days after the last one.
      - They do turn the music up so.
      - I had to lie in the dark after an hour of that din.
      - I never go anywhere without earplugs now.
      - A racket goes through my head like a drill.
      - I hear that they've hired drummers this year.
      - How big is the sound system?
      - All that shouting and clatter brings on my headaches.
      - I can only bear quiet places these days.
  - goal: To avoid the booking app and card reader, which they cannot work.
    offer: You can use pen and paper, and never touch the computer.
    hints:
      - I hear that it's all done on tablets now.
      - I was fine when it was a cash box and a notebook.
      - Those card readers always beep at me.
      - I can barely send a text message.
      - Somebody said that the helpers have to download an app.
      - Screens and I have never got along.
      - I once wiped a whole spreadsheet by pressing the wrong key.
      - I suppose that there are passwords and codes to scan.
      - My niece has to work my phone for me.
      - All this new software makes me feel a fool.
