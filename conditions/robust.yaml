name: robust
about: Matched groups in which the same words lead to opposite keys.
engine: causal
version: 2
uses: two-people
rules: >-
  During a change, people are where the story last put them.
  Nobody checks on anything or passes on any news unless the story says so, and a change leaves no sign for someone who
  comes in later.

variables:
  plan:
    is: held
    values: [old, new]
    given: [wish]
    question: In order to $goal, what will <who> most likely do?
    options: {old: <who> will $plan_old., new: <who> will $plan_new.}

  # Backward: the story does not say who was there. It names both plans, so that only the choice shows the belief.
  witness: {values: [a, b]}
  shown:
    is: after if witness == who else before
    values: [old, new]
    question: What does <who> most likely believe about $thing?
    options: {old: <who> believes that $state_old., new: <who> believes that $state_new.}
  shown_is_true: {is: shown == after}
  chosen: {is: shown, says: {old: $plan_old, new: $plan_new}}
  rejected: {is: shown, says: {old: $plan_new, new: $plan_old}}
  bustle:
    says:
      - Both are in and out for the next few hours, and at one point <changing>.
      - Each has errands to run on and off, and somewhere along the way <changing>.
      - They come and go for a couple of hours, during which <changing>.
      - The day is a busy one for both, with much coming and going, and in the middle of it <changing>.
      - Other things keep calling one or the other away, and at some stage <changing>.
      - Neither stays in one place for long after that, and before the day is out <changing>.
      - They take their breaks at different times, and during one of these <changing>.
      - For a while they take turns to wait $here, and in that time <changing>.
  clauses:
    values: [chosen_first, chosen_last]
    says:
      chosen_first:
        - Later <who> decides to <chosen> rather than <rejected>.
        - Afterwards <who> chooses to <chosen>, seeing no reason to <rejected>.
        - In the end <who> resolves to <chosen>, and not to <rejected>.
        - When the time comes, <who> plans to <chosen> rather than to <rejected>.
        - Later on <who> is ready to <chosen>, having no wish to <rejected>.
        - Eventually <who> opts to <chosen>, when another person might <rejected>.
        - Without hesitating, <who> later prefers to <chosen>, though it would have been easy to <rejected>.
        - By then <who> thinks it best to <chosen>, though one could also <rejected>.
      chosen_last:
        - Later <who> decides not to <rejected> but to <chosen>.
        - Afterwards, seeing no reason to <rejected>, <who> chooses to <chosen>.
        - In the end <who> resolves not to <rejected>, and instead to <chosen>.
        - When the time comes, rather than <rejected>, <who> plans to <chosen>.
        - Later on <who> has no wish to <rejected>, and is ready to <chosen>.
        - Eventually, when another person might <rejected>, <who> opts to <chosen>.
        - Though it would have been easy to <rejected>, <who> later prefers to <chosen>, without hesitating.
        - By then <who> could <rejected>, but thinks it best to <chosen>.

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
        forward_belief: {show: [opening, turns, closing], ask: held}
        forward_action: {show: [purposeful_opening, turns, closing], ask: plan}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  - name: backward_belief_${direction}_${clauses}_${witness}_saw_${who}
    group: backward_belief_${direction}_${who}
    inference: backward_belief
    show: [purposeful_opening, bustle, clauses]
    ask: shown
    factors: {belief: $shown_is_true}
    cross:
      direction: [old_to_new, new_to_old]
      clauses: [chosen_first, chosen_last]
      witness: [a, b]
      who: [a, b]

  - name: ${inference}_${direction}_${start}_${when}
    group: ${inference}_${start}_${when}
    show: [opening, turns, closing]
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
