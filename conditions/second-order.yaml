name: second-order
about: What one person thinks that the other believes and will do. docs/suites.md explains each lever.
engine: causal

variables:
  # One of the two is away when the event falls. They may follow it from afar, and may be thought to.
  access:
    values: [a_open, b_open, secret, supposed]
    # Were one person's sentence always first, the places of the negation and of the event would give the key away.
    by: [direction]
    says:
      old_to_new:
        a_open: <a_watches> <b_cannot>
        b_open: <a_cannot> <b_watches>
        secret: &secret >-
          Whenever either of them is away, that person $watching. Each keeps this secret, and has no idea that the
          other does it too.
        supposed: &supposed >-
          Each of them is sure that the other, whenever away, $watching. In fact, neither of them ever does.
      new_to_old:
        a_open: <b_cannot> <a_watches>
        b_open: <b_watches> <a_cannot>
        secret: *secret
        supposed: *supposed
  a_watches: {says: "Whenever $name is away, $name $watching, as $other knows."}
  b_watches: {says: "Whenever $other is away, $other $watching, as $name knows."}
  a_cannot: {says: "Whenever $name is away, $name can neither see nor hear what happens $here, as $other knows."}
  b_cannot: {says: "Whenever $other is away, $other can neither see nor hear what happens $here, as $name knows."}
  who_watches: {is: "access in [who ~ '_open', 'secret']"}
  partner_thought_to_watch: {is: "access in [partner ~ '_open', 'supposed']"}
  who_knows: {is: who_present or who_watches}
  ascribed:
    is: after if who_knows and (partner_present or partner_thought_to_watch) else before
    values: [old, new]
    question: What does <who> think that <partner> now believes about $thing?
    options:
      old: <who> thinks that <partner> believes that $state_old.
      new: <who> thinks that <partner> believes that $state_new.
  ascribed_is_true: {is: ascribed == after}
  wish: {says: "Later, each of them wants to $goal, and both know this."}
  expected:
    is: ascribed
    values: [old, new]
    given: [wish]
    question: What does <who> expect that <partner> will do?
    options: {old: <who> expects that <partner> will $plan_old., new: <who> expects that <partner> will $plan_new.}

conditions:
  - name: ${inference}_${direction}_${access}_${start}_${when}_${who}
    group: ${inference}_${direction}_${access}_${start}
    factors: {ascribed: $ascribed_is_true}
    cross:
      inference:
        second_order_belief: {show: [opening, access, start, moves, silence], ask: ascribed}
        second_order_action: {show: [opening, access, start, moves, silence, wish], ask: expected}
      direction: [old_to_new, new_to_old]
      access: [a_open, b_open, secret, supposed]
      start: [in, out]
      when: [early, late]
      who: [a, b]

table:
  columns: ascribed
  overall: true
  labels:
    ascribed: {true: ascribes true, false: ascribes false}
