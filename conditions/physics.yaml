name: physics
about: From a physical property to the outcome of a test, and from an outcome back to the property.
engine: causal

variables:
  opening: {says: $scene}
  described:
    says: >-
      ${name}'s $thing <a_property>, and ${other}'s <b_property>. Each $thing <shared>.
      In all else the two are as alike as they can be.
  # P's high level comes first and Q's last, so that the order does not tell which way a property works.
  candidates:
    says: >-
      Each $thing either $p_high or $p_low. Each also either $q_low or $q_high.
      The two differ in exactly one of these respects, and in all else are as alike as they can be.
  result: {says: They find that <measure> is <outcome>.}

conditions:
  # In a third of these items, the objects differ in the property that has no effect on the test.
  - name: forward_outcome_${test}_${direction}_${holder}
    group: forward_outcome_${test}_${direction}
    <<: &forward
      inference: forward_outcome
      show: [opening, described, test]
      ask: outcome
      factors: {relevant: $relevant}
    cross:
      test: &own_test
        p: {set: {test: p, differs: p}}
        q: {set: {test: q, differs: q}}
      direction: [greater, smaller]
      holder: [a, b]
  - name: forward_outcome_${test}_${direction}_tie
    group: forward_outcome_${test}_${direction}
    <<: *forward
    cross:
      test:
        p: {set: {test: p, differs: q}}
        q: {set: {test: q, differs: p}}
      direction:
        greater: {set: {direction: greater, holder: a}}
        smaller: {set: {direction: smaller, holder: b}}

  - name: backward_property_${direction}_${test}_${holder}
    group: backward_property_${direction}
    inference: backward_property
    show: [opening, candidates, test, result]
    ask: a_property
    factors: {relevant: $relevant}
    cross:
      direction: [greater, smaller]
      test: *own_test
      holder: [a, b]

  # A tie points to the property that the test cannot detect.
  - name: backward_difference_${test}_${differs}
    group: backward_difference_${test}
    inference: backward_difference
    show: [opening, candidates, test, result]
    ask: difference
    factors: {relevant: $relevant}
    cross:
      test:
        p: {set: {test: p, holder: a, direction: smaller}}
        q: {set: {test: q, holder: a, direction: greater}}
      differs: [p, q]

  # The forward stories, with a question that takes only reading.
  - name: control_reading_${test}_${holder}
    group: control_reading_${test}
    <<: &control
      inference: control_reading
      show: [opening, described, test]
      ask: owner
      factors: {relevant: $relevant}
    cross:
      test:
        p: {set: {test: p, probe: p, differs: p}}
        q: {set: {test: q, probe: q, differs: q}}
      holder: [a, b]
  - name: control_reading_${test}_both
    group: control_reading_${test}
    <<: *control
    cross:
      test:
        p: {set: {test: p, probe: p, differs: q, holder: a}}
        q: {set: {test: q, probe: q, differs: p, holder: b}}

example:
  condition: forward_outcome_p_greater_a
  reasoning: >-
    The two pendulums differ only in length. The time of a swing depends on the length and not on the mass, and a longer
    pendulum swings more slowly. Oriel's is four times as long, so its ten swings take clearly more time.

table:
  columns: relevant
  overall: true
  labels:
    relevant: {true: relevant difference, false: irrelevant difference}
