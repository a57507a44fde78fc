name: diagnosis
about: From invented conditions to the sign that a patient shows, and from a sign back to conditions, masked or not.
engine: causal

variables:
  opening: {says: $scene}
  rules:
    says: >-
      Three medical conditions occur there, and a patient can have any combination of them.
      $condition_a causes $sign_a, $condition_b causes $sign_b, and $condition_c causes $sign_c.
      <masking>
      A patient shows a sign if, and only if, they have the condition that causes it and do not have the condition
      that masks it.
  arrival: {says: $visit}
  diagnosed:
    is: number
    says:
      one: It is known for certain that $name has <first>, and neither of the other two conditions.
      two: It is known for certain that $name has <pair>, and does not have the remaining condition.
  counted: {says: It is known for certain that $name has exactly <number> of the three conditions.}
  examined:
    says: ${clinician}'s examination establishes that $name shows <sign>, and neither of the other two signs.
  needs_mask: {is: verdict != 'certain'}

conditions:
  # In these two, a group is two stories that have the same words and differ only in what masks what.
  - name: forward_sign_${first}_${masking}
    group: forward_sign_${first}
    inference: forward_sign
    set: {number: two}
    show: [opening, rules, arrival, diagnosed]
    ask: sign
    factors: {needs_mask: true}
    cross:
      first: [a, b, c]
      masking: [next, previous]

  - name: backward_pair_${sign}_${masking}
    group: backward_pair_${sign}
    inference: backward_pair
    set: {number: two}
    show: [opening, rules, arrival, counted, examined]
    ask: pair
    factors: {sign: $sign, needs_mask: true}
    cross:
      first: [a, b, c]
      masking: [next, previous]

  # The story does not give the number of conditions, so a masked one can be neither proved nor ruled out.
  - name: backward_certainty_${suspect}_${masking}_${sign}
    group: backward_certainty_${suspect}_${masking}
    inference: backward_certainty
    set: {number: two}
    show: [opening, rules, arrival, examined]
    ask: verdict
    factors: {sign: $sign, verdict: $verdict, needs_mask: $needs_mask}
    cross:
      suspect: [a, b, c]
      masking: [next, previous]
      first: [a, b, c]

  # With one condition nothing is masked, so looking up one rule is enough.
  - name: ${inference}_${masking}_${first}
    group: ${inference}_${masking}
    set: {number: one}
    factors: {needs_mask: false}
    cross:
      inference:
        control_sign: {show: [opening, rules, arrival, diagnosed], ask: sign}
        control_condition: {show: [opening, rules, arrival, counted, examined], ask: first}
      masking: [next, previous]
      first: [a, b, c]

example:
  condition: forward_sign_a_next
  reasoning: >-
    Oriel has Vorrowick and Temmadrel, and not Quillosk. Vorrowick causes a chequered shadow, which only Quillosk masks,
    so that sign shows. Temmadrel causes a glowing thumbnail, but Vorrowick masks it. Without Quillosk there is no
    spinning freckle.

table:
  columns: needs_mask
  overall: true
  labels:
    needs_mask: {true: rests on a mask, false: rests on a cause alone}
