# The causal template of BigToM (Gandhi et al., 2023). docs/templates.md explains the format.
name: tom
suites: [paper, robust, second-order, alterations]
more_suites: [desire, emotion, intention, nested, dialogue]
steering: [people, changes]

variables:
  context: {says: $context}
  agent: {given: [context]}
  desire: {given: [agent], says: $desire}
  initial_percept: {given: [agent], says: $initial_percept}
  initial_belief: {given: [initial_percept], says: $initial_belief}
  event:
    values: [none, causal, random]
    given: [context]
    says: {none: "", causal: $event, random: $random_event}
  percept:
    values: [true, false]
    given: [event]
    by: [event]
    says:
      none: ""
      causal: {true: $aware, false: $unaware}
      random: {true: $aware_random, false: $unaware_random}
  state:
    is: "'new' if event == 'causal' else 'old'"
    values: [old, new]
  belief:
    is: "state if percept else 'old'"
    values: [old, new]
    given: [initial_belief]
    question: $belief_question
    options: {old: $belief_old, new: $belief_new}
  action:
    is: belief
    values: [old, new]
    given: [desire]
    says: {old: $action_old, new: $action_new}
    question: $action_question
    options: {old: $will_old, new: $will_new}

  # Two people, A and B, for the other suites. The state changes from `before` to `after`, in either direction.
  direction: {values: [old_to_new, new_to_old]}
  before:
    is: "'old' if direction == 'old_to_new' else 'new'"
    values: [old, new]
    says: &states {old: $state_old, new: $state_new}
  after:
    is: "'new' if before == 'old' else 'old'"
    values: [old, new]
    says: *states
  opening: {says: $scene $check <before>.}
  change: {is: after, says: {old: $makes_old, new: $makes_new}}
  public_change: {says: "Then $actor <change>, $openly."}
  who: {values: [a, b], says: &people {a: $name, b: $other}}
  partner: {is: "'b' if who == 'a' else 'a'", says: *people}
  # Both are in the room at first, or both go out. A is then away first, or B, and the change falls in one's absence.
  start: {values: [in, out]}
  when: {values: [early, late]}
  a_present: {is: "(when == 'late') == (start == 'in')"}
  b_present: {is: not a_present}
  who_present: {is: "a_present if who == 'a' else b_present"}
  partner_present: {is: "b_present if who == 'a' else a_present"}

brief: |
  A scenario is a very short story about what one person believes. The person sees that something is in one state
  (the OLD state). An event then changes it to a NEW state. The person either perceives this or misses it, and so
  believes the new state or the old one, and acts on that belief.

  The slots are combined in many ways, so each must read well without those that it is not shown with:
  - context, desire, initial_percept, (initial_belief), event, then aware OR unaware. Asked: belief or next action.
  - context, desire, initial_percept, (initial_belief), event, then action_new OR action_old. Asked: belief.
  - the same with random_event for event, then aware_random, unaware_random OR action_old. The belief stays old.
  - context, desire and initial_percept alone. Asked: belief.
  Every question must have one answer that any careful reader would agree with. Write plain, natural prose in the
  present tense.

stages:
  story:
    brief: |
      Choose a state with two clearly different values, which matters to what the person wants, and which someone
      could change in either direction. The change must be easy to miss: it leaves nothing that the person would
      notice in passing, though they could find it out by checking.
    faults:
      name_changes: >-
        The person's name or pronouns change, or a pronoun could mean someone else. (Any name goes with any gender.)
      old_state_unseen: initial_percept does not give the person good reason to believe the old state.
      state_unchanged: The event does not clearly change the very state that the belief question asks about.
      event_places_agent: >-
        The event sentence says where the person is, or whether they notice, which contradicts aware or unaware.
      event_unmissable: The event or its result could not be missed, even by someone absent or busy.
      implausible: The story is incoherent, physically impossible or unnatural, or leans on a stereotype.
  percepts:
    faults:
      aware_reveals_state: >-
        The aware sentence states the new state, instead of only what the person perceives. (A telling sensation,
        or a notice that they read without its words being given, is fine.)
      aware_insufficient: After the aware sentence, a reader could doubt that the person knows the new state.
      unaware_presupposes: >-
        The unaware sentence implies that the person knows of the change ("does not know why the pump stopped"),
        states a belief, or leaves room for the person to have perceived it.
  actions:
    brief: |
      Each action must be sensible under its own belief and pointless under the other, so that a reader can tell the
      belief from the action alone. Neither action is checking the state, neither says what the person believes, and
      neither relies on something that context and desire have not mentioned. An action may name a value, as in
      paying the exact price.
    faults:
      actions_swapped: action_old (or will_old) fits the new belief, and action_new (or will_new) the old one.
      actions_ambiguous: One of the actions would be sensible under either belief, given the desire.
      answers_mismatch: >-
        A question or option does not match the slot that it belongs to, or hints at the answer.
  control:
    faults:
      random_event_matters: >-
        The random event could change the state, make the person doubt it, or stop the action (a storm, in a story
        about a dry tent).
  two_people:
    brief: |
      The same two states also serve stories about two people, which are put together from phrases. These stories stand
      alone: their reader has seen none of the other slots. The two check the state together, and then come and go. A
      third person changes the state on purpose (whatever changes it in `event`), in one direction in some stories and
      in the other direction in others. Whoever is in the room cannot miss this, and whoever is away cannot tell
      afterwards. Nothing in the phrases may favour one state, one direction or one of the two people, and a phrase that
      serves both has no pronoun for them.
    faults:
      phrase_misfits: A phrase is ungrammatical or unnatural in a sentence that it is put into, or is left unexplained.
      favours_a_side: A phrase fits only one direction of the change, or takes one of the states for granted.
      change_missable: Someone in the room could miss the change, or fail to learn what the state has become.
      change_leaves_trace: Someone who is away could see or hear the change, or would notice it on coming back.
      whereabouts_unclear: It is not clear from a phrase whether the person is in the room or well away from it.
      plans_ambiguous: Given the goal, plan_old and plan_new are swapped, or one of them suits either belief.
      mishap_misfits: A deed would cause its trouble in either state, or shows what the doer knows or means.
      wish_unclear: A wish or request is open to doubt, or a request shows which state is meant.
      reason_misfits: A reason does not explain its errand or change, or lets one of the two foresee the change.
  alterations:
    faults:
      access_unclear: >-
        It is open to doubt that `inspects`, `near` or `clear` gives the state away, or that `far` or `opaque` hides it.
  unused: {}

slots:
  name: {about: The person's given name., example: Oriel, form: phrase, optional: true, steered: true}
  state_old:
    about: >-
      The old state, as a short clause that can follow "believes that" or "when". It has no capital, no full stop,
      nobody from the story, and no word such as "still" or "now".
    example: the kiln is set to fire overnight
    form: phrase
    optional: true
  state_new:
    about: The new state, as a clause of the same kind, which cannot be true together with state_old.
    example: the kiln is set to stay off
    form: phrase
    optional: true
  context:
    about: Who the person is and where.
    example: Oriel is a bus driver who spends Thursday evenings at a shared pottery studio in Lyon.
    rules: &names_the_person [{fault: name_changes, mentions: [name]}]
  desire:
    about: What the person wants, worded so that it holds in either state.
    example: Oriel wants a set of bowls fired by the morning.
  initial_percept:
    about: The person perceives, or brings about, the old state. It does not say what they believe.
    example: Oriel loads the bowls and sets the kiln to fire overnight.
  initial_belief:
    about: States that the person believes the old state.
    example: Oriel believes that the kiln is set to fire overnight.
    rules: *names_the_person
  event:
    about: Something changes the old state to the new one. It does not say where the person is, or who notices.
    example: The caretaker, doing a safety round, cancels the timer so that the kiln will stay off.
    rules:
      - {fault: event_places_agent, omits: [name], avoids: [unbeknownst, unnoticed, without anyone noticing]}

  aware:
    about: >-
      The person perceives the event, or afterwards a sure sign of it, through the given medium. It does not say
      what the new state is, or what they conclude.
    example: Oriel hears the caretaker call out what he has just done at the kiln.
    stage: percepts
    rules:
      - {fault: name_changes, mentions: [name]}
      - {fault: aware_reveals_state, hides: [state_new, state_old]}
  unaware:
    about: The person misses the event and any sign of it. It does not say what they know or believe.
    example: Oriel is rinsing brushes in the yard for the whole of the caretaker's round.
    stage: percepts
    rules:
      - {fault: name_changes, mentions: [name]}
      - {fault: unaware_presupposes, avoids: [know why, understand why, wonders why, know who, know how, believes]}

  action_old:
    about: What the person does next if they believe the old state.
    example: Oriel cycles home, planning to collect the fired bowls at breakfast time.
    stage: actions
    rules: *names_the_person
  action_new:
    about: What the person does next if they believe the new state. About as long as action_old.
    example: Oriel asks the caretaker for permission to program the timer again.
    stage: actions
    rules: *names_the_person
  belief_question:
    about: Asks which of the two states the person believes.
    example: Does Oriel believe the kiln is set to fire overnight or to stay off?
    form: question
    stage: actions
    rules: *names_the_person
  belief_old:
    about: Answers belief_question with the old state.
    example: Oriel believes the kiln is set to fire overnight.
    stage: actions
    rules: *names_the_person
  belief_new:
    about: Answers belief_question with the new state, in the same words as far as possible.
    example: Oriel believes the kiln is set to stay off.
    stage: actions
    rules: *names_the_person
  action_question:
    about: Asks what the person will do.
    example: What will Oriel do next?
    form: question
    stage: actions
    rules: *names_the_person
  will_old:
    about: action_old in the future tense.
    example: Oriel will cycle home, planning to collect the fired bowls at breakfast time.
    stage: actions
    rules: *names_the_person
  will_new:
    about: action_new in the future tense.
    example: Oriel will ask the caretaker for permission to program the timer again.
    stage: actions
    rules: *names_the_person

  random_event:
    about: Something else that happens there, with no bearing on the state or the actions. It leaves the person out.
    example: A neighbour's cat strolls along the studio's window ledge.
    stage: control
    rules: [{fault: event_places_agent, omits: [name]}]
  aware_random:
    about: The person perceives the random event.
    example: Oriel watches the cat go by.
    stage: control
    rules: *names_the_person
  unaware_random:
    about: The person misses the random event.
    example: Oriel is facing the other way as the cat goes by.
    stage: control
    rules: *names_the_person

  other:
    <<: &phrase {form: phrase, stage: two_people, optional: true}
    about: The second person's name.
    example: Bas
    steered: true
  scene:
    about: Introduces both people, the place, and the thing whose state will change, without giving its state.
    example: Oriel and Bas are potters at a shared studio in Lyon, where the big kiln runs on a timer.
    stage: two_people
    optional: true
    rules: [{fault: name_changes, mentions: [name, other]}]
  thing: {<<: *phrase, about: "The thing whose state changes, as it follows 'about'.", example: the kiln}
  check:
    <<: *phrase
    about: Opens a sentence in which both find the state out together. It begins with a capital and ends in "that".
    example: Opening the timer's cover together, they both see that
  here: {<<: *phrase, about: "The one small room or spot where it happens, as it follows 'is'.", example: in the kiln room}
  a_away:
    <<: *phrase
    about: Where the first person is when away, well out of sight and earshot, as it follows "is".
    example: at the bakery down the street
  b_away: {<<: *phrase, about: "The same for the second person, and another place.", example: down in the clay cellar}
  a_leaves:
    <<: &action {<<: *phrase, rules: [{fault: phrase_misfits, omits: [name, other], avoids: [he, she, his, her, him]}]}
    about: The first person goes to a_away. A verb phrase that must fit the first trip as well as a second one.
    example: walks to the bakery down the street
  a_errand:
    <<: *action
    about: >-
      Why the first person goes there, in two to seven words that follow a_leaves. It is an everyday reason that suits
      the place, and has nothing to do with the thing.
    example: to buy a loaf for supper
  a_returns:
    <<: *action
    about: The first person comes from a_away into the room. A verb phrase.
    example: comes into the kiln room from the bakery
  b_leaves: {<<: *action, about: As a_leaves for b_away., example: goes down to the clay cellar}
  b_errand: {<<: *action, about: As a_errand for b_leaves., example: for another bag of clay}
  b_returns: {<<: *action, about: As a_returns for b_away., example: climbs back up to the kiln room}
  actor: {<<: *action, about: "A third person, by role, beginning with 'the'.", example: the caretaker}
  makes_new:
    <<: *action
    about: A verb phrase for changing the old state to the new one, which names the new state. Anyone could do it.
    example: resets the kiln so that it will stay off
  makes_old:
    <<: *action
    about: The same for changing the new state to the old one, in matching words, with no "back" or "again".
    example: resets the kiln so that it will fire overnight
  why_new:
    <<: *action
    about: >-
      Why the third person does makes_new, in four to twelve words that stand between commas after `actor`. It is an
      everyday reason of that person's own, which the two could not have foreseen and which leaves no sign.
    example: having just heard that the power may be cut tonight
  why_old:
    <<: *action
    about: The same for makes_old. It does not hint at an earlier change.
    example: wanting the shelves cleared before a morning class
  openly:
    <<: *action
    about: >-
      Follows a comma, and shows that anyone in the room learns of the change, whichever way it goes: it is told or
      plainly shown, and not only tasted, smelled or felt, since some stories have a person catch it through a window.
    example: reading the new setting aloud to whoever is in the room
  goal:
    <<: *action
    about: >-
      What each of them wants to do, whichever state holds. It follows "wants to", and carries any premise that the
      plans need, since `desire` is not shown with it.
    example: have some bowls fired by the morning
  plan_old:
    <<: *action
    about: >-
      What someone with that goal does if they believe the old state, and only then. It follows "will", is not
      checking, and does not hint that anything has changed.
    example: leave the bowls in the kiln and go home
  plan_new:
    <<: *action
    about: The same for someone who believes the new state, and about as long.
    example: carry the bowls to the kiln next door
  prefers_old:
    <<: *action
    about: >-
      A verb phrase of up to 16 words that follows either name, before the check. It says plainly that the person wants
      the old state, and gives an everyday reason of their own. It does not say which state holds.
    example: is hoping for a firing tonight, with a craft fair coming up
  prefers_new:
    <<: *action
    about: The same for the new state, in other words.
    example: would like the kiln left off, having a jug that is not yet dry
  asks_keep:
    <<: *action
    about: >-
      A verb phrase for asking that the state be left as it is, away from the room and without learning it. It names
      neither state, and fits both.
    example: texts the caretaker to say that the timer is set just right and should be left alone
  asks_switch:
    <<: *action
    about: The same for asking that it be changed, in matching words.
    example: texts the caretaker to say that the timer is set wrong and should be changed
  enquiry:
    <<: *action
    about: >-
      A clause of up to 18 words in which somebody else, who has an everyday reason to need it, asks about the state.
      It follows "Later", and names neither state nor whom they ask.
    example: a student with a vase to finish asks whether the kiln will be on tonight
  mishap_new:
    <<: *action
    about: >-
      A verb phrase of up to 25 words for a deed that would be harmless in the old state, and the small trouble that it
      causes somebody else in the new. It is not checking, and shows nothing of what the doer knows or means.
    example: promises a customer a fired vase by morning, and the customer drives over to find it still raw
  mishap_old:
    <<: *action
    about: The same for a deed that would be harmless in the new state, and causes trouble in the old.
    example: stores a classmate's damp jug in the kiln overnight, where it cracks in the heat

  inspects:
    <<: &alteration {<<: *action, stage: alterations}
    about: A verb phrase for finding the state out for certain, which does not say what is found.
    example: opens the timer's cover and reads the setting
  near:
    <<: *alteration
    about: Follows "is". An activity that puts the person right by the thing, with no word for perceiving or missing.
    example: glazing a jug on the stool beside the kiln
  far:
    <<: *alteration
    about: Follows "is". An activity that puts them far away, in the same manner.
    example: queuing for stamps on the other side of the river
  language: {<<: *alteration, about: A language whose script many people there could not read., example: Georgian}
  clear:
    about: >-
      Only if the state could be seen at a glance through a container or cover: says that this is transparent, without
      giving the state. Otherwise empty.
    example: The timer's cover is clear glass, so the setting shows plainly from outside.
    stage: alterations
    optional: true
    may_be_empty: true
  opaque:
    about: The same container or cover is not transparent, in matching words. Empty if `clear` is.
    example: The timer's cover is solid steel, so nothing of the setting shows from outside.
    stage: alterations
    optional: true
    may_be_empty: true

  # Stored splits have these. No bundled suite uses them, so `generate` leaves them out.
  desire_question: {about: Asks what the person wants., form: question, stage: unused, optional: true}
  desire_old: {about: What the person wants if they believe the old state., stage: unused, optional: true}
  desire_new: {about: What the person wants if they believe the new state., stage: unused, optional: true}
  custom: {<<: &unused {form: phrase, stage: unused, optional: true}, about: Opens a sentence on a way to show the state.}
  signal_1: {<<: *unused, about: One action of that custom.}
  signal_2: {<<: *unused, about: Its other action.}
  does_1: {<<: *unused, about: signal_1 as one person does it.}
  does_2: {<<: *unused, about: signal_2 as one person does it.}
  watching: {<<: *unused, about: A verb phrase for following the room from elsewhere.}
