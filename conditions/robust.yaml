name: robust
about: Matched groups in which the same words lead to opposite keys. docs/suites.md explains each lever.
engine: causal

variables:
  held:
    is: after if who_present else before
    values: [old, new]
    question: &what_is_believed What does <who> now believe about $thing?
    options: &beliefs {old: <who> believes that $state_old., new: <who> believes that $state_new.}
  held_is_true: {is: held == after}
  wish: {says: "Later, each of them wants to $goal."}
  plan:
    is: held
    values: [old, new]
    given: [wish]
    question: What will <who> most likely do?
    options: {old: <who> will $plan_old., new: <who> will $plan_new.}

  # Backward: the story does not say who was there, and an action shows a belief only by way of the custom.
  witness: {values: [a, b]}
  convention: {values: [straight, reversed]}
  a_believes: {is: "after if witness == 'a' else before"}
  b_believes: {is: "after if witness == 'b' else before"}
  old_signal: {is: "1 if convention == 'straight' else 2", says: &signals {1: $signal_1, 2: $signal_2}}
  new_signal: {is: 3 - old_signal, says: *signals}
  clauses:
    values: [old_first, new_first]
    says:
      old_first: $custom <old_signal> when $state_old, and <new_signal> when $state_new.
      new_first: $custom <new_signal> when $state_new, and <old_signal> when $state_old.
  bustle:
    says: >-
      Over the next few hours, $name and $other each spend part of the time $here and part of it elsewhere.
      At one point $actor <change>, $openly.
  a_acts:
    is: "old_signal if a_believes == 'old' else new_signal"
    says: {1: "Later, keeping to the custom, $name $does_1.", 2: "Later, keeping to the custom, $name $does_2."}
  b_acts:
    is: "old_signal if b_believes == 'old' else new_signal"
    says:
      1: $other, keeping to it independently, $does_1.
      2: $other, keeping to it independently, $does_2.
  shown:
    is: "a_believes if who == 'a' else b_believes"
    values: [old, new]
    question: *what_is_believed
    options: *beliefs
  shown_is_true: {is: shown == after}

  reality:
    is: after
    values: [old, new]
    question: What is really the case at the end of the story?
    options: {old: "At the end, $state_old.", new: "At the end, $state_new."}
  memory:
    is: before
    values: [old, new]
    question: What was the case at the start of the story?
    options: {old: "At the start, $state_old.", new: "At the start, $state_new."}

conditions:
  - name: ${inference}_${direction}_${start}_${when}_${who}
    group: ${inference}_${direction}_${start}
    factors: {belief: $held_is_true}
    cross:
      inference:
        forward_belief: {show: [opening, start, moves, silence], ask: held}
        forward_action: {show: [opening, start, moves, silence, wish], ask: plan}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  - name: backward_belief_${direction}_${clauses}_${convention}_${witness}_saw_${who}
    group: backward_belief_${direction}_${clauses}_${witness}_saw
    inference: backward_belief
    show: [opening, clauses, bustle, a_acts, b_acts]
    ask: shown
    factors: {belief: $shown_is_true}
    cross:
      direction: [old_to_new, new_to_old]
      clauses: [old_first, new_first]
      witness: [a, b]
      convention: [straight, reversed]
      who: [a, b]

  - name: ${inference}_${direction}_${start}_${when}
    group: ${inference}_${start}_${when}
    show: [opening, start, moves, silence]
    cross:
      inference:
        reality: {ask: reality}
        memory: {ask: memory}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]

table:
  columns: belief
  overall: true
  labels:
    belief: {true: true belief, false: false belief}
