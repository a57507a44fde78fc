# The causal template of BigToM (Gandhi et al., 2023). docs/templates.md explains the format.
name: tom
suites: [paper]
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
      neither relies on something that the story has not mentioned.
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
  desire: {}

slots:
  name: {about: The person's given name., form: phrase, optional: true, steered: true}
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

  # The authors' file has these. No suite asks about desire, so `generate` leaves them out.
  desire_question: {about: Asks what the person wants., form: question, stage: desire, optional: true}
  desire_old: {about: What the person wants if they believe the old state., stage: desire, optional: true}
  desire_new: {about: What the person wants if they believe the new state., stage: desire, optional: true}
