name: desire
about: What someone wants, from what they believe and ask for.
engine: causal
uses: two-people
rules: >-
  During a change, people are where the story last put them.
  Nobody checks on anything or passes on any news unless the story says so, and a change leaves no sign for someone who
  comes in later. Things can stand in only the two ways that are mentioned, and people ask for what they themselves want.

variables:
  wanted:
    values: [old, new]
    question: Which would <who> prefer to be true?
    options: {old: That $state_old., new: That $state_new.}
  request:
    is: "'keep' if wanted == held else 'switch'"
    says: {keep: <later> <who> <keeping>., switch: <later> <who> <switching>.}
  keeping:
    unless: asks_keep
    says:
      - texts $actor about $thing, pleased with how things are and hoping that they will stay so
      - leaves $actor a note about $thing, asking for nothing to be changed
      - hears that someone may want to change $thing, and argues warmly against it
      - turns down a friend's offer to get $thing changed, being quite content
  switching:
    unless: asks_switch
    says:
      - texts $actor about $thing, unhappy with how things are and hoping for a change
      - leaves $actor a note about $thing, asking for a change to be made
      - hears that someone may be willing to change $thing, and argues warmly for it
      - takes up a friend's offer to get $thing changed, being far from content

conditions:
  - name: desire_${direction}_${request}_${start}_${when}_${who}
    group: desire_${direction}_${request}_${start}
    inference: desire
    show: [opening, turns, request]
    ask: wanted
    factors: {request: $request, belief: $held_is_true}
    cross:
      wanted: [old, new]
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  # Controls, on the same stories.
  - name: ${inference}_${direction}_${request}_${when}_${who}
    group: ${inference}_${direction}_${request}
    set: {start: in}
    show: [opening, turns, request]
    factors: {request: $request, belief: $held_is_true}
    cross:
      inference:
        belief: {ask: held}
        reality: {ask: reality}
      wanted: [old, new]
      direction: [old_to_new, new_to_old]
      when: [early, late]
      who: [a, b]

table:
  columns: belief
  overall: true
  labels:
    belief: {true: true belief, false: false belief}
