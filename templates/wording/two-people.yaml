# Variables for suites that tell of the two people of `tom`. The phrasings are model-written.
# The last quarter of each list is held out of training. No sentence begins or ends with a name, or an n-gram could join
# the name to the change beside it. Both people are named in every move, so the places of a name tell nothing.

# The people take turns to be away, and `gone` goes first.
gone: {is: "'a' if start == 'in' else 'b'", says: &people {a: $name, b: $other}}
stayer: {is: "'b' if gone == 'a' else 'a'", says: *people}
gone_goes: {is: gone, says: &goes {a: $a_leaves <a_purpose>, b: $b_leaves <b_purpose>}}
stayer_goes: {is: stayer, says: *goes}
a_purpose:
  unless: a_errand
  says: [to meet a friend, on an errand, to return something borrowed, for a change of scene, to pick up a parcel,
         to look for a lost scarf, to see an old acquaintance, to drop off a book]
b_purpose:
  unless: b_errand
  says: [to have a word with someone, for a break, to fetch a forgotten bag, to make a private call, for a look round,
         to deliver a letter, to keep an appointment, to lend someone a hand]

cause: {is: after, says: {old: <cause_of_old>, new: <cause_of_new>}}
cause_of_old:
  unless: why_old
  says: &causes [acting on a phone call, having had second thoughts, at somebody's request, after a complaint,
                 following new instructions, who has been meaning to do so for days, with tomorrow in mind,
                 on a colleague's advice]
cause_of_new: {unless: why_new, says: *causes}
changing: {says: "$actor, <cause>, <change>, $openly"}

first_trip:
  is: start
  says:
    in:
      - Leaving <stayer> $here to mind their things, <gone> <gone_goes>.
      - While <stayer> finishes a job $here, <gone> <gone_goes>.
      - After that <gone> <gone_goes>, and <stayer> stays behind $here to answer some messages.
      - They agree to take their breaks in turn, so <stayer> stays $here and <gone> <gone_goes>.
      - Before long <gone> <gone_goes>, though <stayer>, who is glad of a rest, remains $here.
      - As <stayer> settles down $here with some reading, <gone> <gone_goes>.
      - Promising not to be long, <gone> <gone_goes>, leaving <stayer> $here with the bags.
      - They chat for a bit, until <gone> <gone_goes> and <stayer> is left to tidy up $here.
      - Then <gone> <gone_goes>, while <stayer> lingers $here over some notes.
      - Someone has to keep an eye on their belongings, so <stayer> stays put $here and <gone> <gone_goes>.
      - Presently <gone> <gone_goes>, but <stayer> is tired and prefers to sit $here.
      - With a wave to <stayer>, who still has things to do $here, <gone> <gone_goes>.
    out:
      - They leave together, and <gone> <gone_goes>, but <stayer> remembers an unfinished job and goes back to it $here.
      - Both step out for some air, after which <gone> <gone_goes> and <stayer> goes back to mind their things $here.
      - The two go out and part ways, and <stayer> is already busy again $here when <gone> <gone_goes>.
      - After a short walk together, <gone> <gone_goes>, while <stayer> comes back for a rest $here.
      - Both are then called away, but <stayer> is soon free and back $here, whereas <gone> <gone_goes>.
      - They stretch their legs outside, and then <stayer> settles $here with a book as <gone> <gone_goes>.
      - They go out for a break, at the end of which <gone> <gone_goes> and <stayer> returns to tidy up $here.
      - Each has a call to make outside, and afterwards <stayer> looks after the bags $here while <gone> <gone_goes>.
      - Once they have both had a breather, <gone> <gone_goes>, and <stayer> goes back to write some notes $here.
      - They head out together, but <stayer> feels tired and is back on a seat $here by the time <gone> <gone_goes>.
      - Both go for a bite to eat, and <stayer> then gets on with things $here while <gone> <gone_goes>.
      - The pair take a quick stroll, after which <stayer> catches up on messages $here and <gone> <gone_goes>.
second_trip:
  says:
    - When <gone> comes back in, <stayer> <stayer_goes>.
    - Once <gone> is back $here, <stayer> <stayer_goes>.
    - Some time later <gone> comes in to take over, and <stayer> <stayer_goes>.
    - As soon as <gone> walks in again, <stayer> <stayer_goes>.
    - Eventually <gone> reappears $here, whereupon <stayer> <stayer_goes>.
    - An hour on, <gone> is $here again, and a restless <stayer> <stayer_goes>.
    - By and by <gone> rejoins <stayer>, who then <stayer_goes>.
    - In due course <gone> returns and sits down, and <stayer> <stayer_goes>.
    - After a while <gone> is back $here, and now <stayer> <stayer_goes>.
    - No sooner is <gone> back inside than <stayer> <stayer_goes>.
    - At last <gone> turns up $here again, just as <stayer> <stayer_goes>.
    - With the errand done, <gone> comes back to stay $here while <stayer> <stayer_goes>.
the_change:
  says:
    - A few minutes later <changing>.
    - Shortly afterwards <changing>.
    - Some minutes after that, <changing>.
    - Not long after this, <changing>.
    - Twenty minutes on, <changing>.
    - Ten minutes pass before <changing>.
    - It is a short while later that <changing>.
    - Soon afterwards <changing>.
    - A little later <changing>.
    - A quarter of an hour later, <changing>.
    - Half an hour later <changing>.
    - After a quiet spell, <changing>.
turns:
  is: when
  says:
    early: <first_trip> <the_change> <second_trip>
    late: <first_trip> <second_trip> <the_change>
later:
  says: [Later, Some time later, Afterwards, Later on, Before the day is out, "In due course,", An hour or so later,
         "Before long,"]
wish:
  says:
    - Both of them want to $goal.
    - Each is hoping to $goal.
    - Today each of them means to $goal.
    - They would both like to $goal.
    - Each of them is keen to $goal.
    - At some point each needs to $goal.
    - Both have it in mind to $goal.
    - Each plans to $goal.
purposeful_opening: {says: $scene <wish> $check <before>.}
# Were the change ever last, its place would stand out.
closing:
  says:
    - The two meet up again when it is time to go home.
    - By the end of the day, both are ready for a rest.
    - When they next see each other, they talk about supper.
    - It is late by the time the pair finally set off home.
    - They catch up afterwards, and have other things to discuss.
    - Before they know it, the day is nearly over.
    - In the end they leave together, chatting about the weekend.
    - Nothing else happens until they say their goodbyes.

held:
  is: after if who_present else before
  values: [old, new]
  question: What does <who> now believe about $thing?
  options: {old: <who> believes that $state_old., new: <who> believes that $state_new.}
held_is_true: {is: held == after}
reality:
  is: after
  values: [old, new]
  question: What is really the case at the end of the story?
  options: {old: "At the end, $state_old.", new: "At the end, $state_new."}
