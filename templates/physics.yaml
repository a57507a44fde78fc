# Two properties and two tests: each property settles one test and has no effect on the other.
# docs/templates.md explains the format.
name: physics
suites: [physics]
steering: [physics]

variables:
  # Two objects, A's and B's, differ in one property. `holder` has its high level. Both have the other's high level.
  differs: {values: [p, q]}
  holder: {values: [a, b]}
  a_property:
    is: "differs + ('_high' if holder == 'a' else '_low')"
    values: [p_high, p_low, q_high, q_low]
    says: &levels {p_high: $p_high, p_low: $p_low, q_high: $q_high, q_low: $q_low}
    question: Which of these is true?
    options:
      p_high: ${name}'s $thing $p_high, and ${other}'s $p_low.
      p_low: ${name}'s $thing $p_low, and ${other}'s $p_high.
      q_high: ${name}'s $thing $q_high, and ${other}'s $q_low.
      q_low: ${name}'s $thing $q_low, and ${other}'s $q_high.
  b_property:
    is: "differs + ('_high' if holder == 'b' else '_low')"
    values: [p_high, p_low, q_high, q_low]
    says: *levels
  shared: {is: "'q' if differs == 'p' else 'p'", values: [p, q], says: &highs {p: $p_high, q: $q_high}}
  difference:
    is: differs
    values: [p, q]
    question: How do the two differ?
    options:
      p: One $thing $p_high, and the other $p_low.
      q: One $thing $q_low, and the other $q_high.

  # A test is named after the property that settles it.
  test: {values: [p, q], says: {p: $p_test, q: $q_test}}
  measure: {is: test, values: [p, q], says: {p: $p_measure, q: $q_measure}}
  relevant: {is: test == differs}
  # Every comparison is put both ways, so that matching "more" with "more" gains nothing.
  direction: {values: [greater, smaller], says: {greater: greater, smaller: smaller}}
  outcome:
    is: "'tie' if not relevant else holder if direction == 'greater' else 'b' if holder == 'a' else 'a'"
    values: [a, b, tie]
    says:
      a: clearly <direction> for ${name}'s $thing than for ${other}'s
      b: clearly <direction> for ${other}'s $thing than for ${name}'s
      tie: practically the same for ${name}'s $thing as for ${other}'s
    question: For whose $thing will <measure> be <direction>?
    options:
      a: Clearly <direction> for ${name}'s.
      b: Clearly <direction> for ${other}'s.
      tie: Practically the same for both.

  probe: {values: [p, q], says: *highs}
  owner:
    is: "holder if probe == differs else 'both'"
    values: [a, b, both]
    question: Whose $thing <probe>?
    options:
      a: ${name}'s, but not ${other}'s.
      b: ${other}'s, but not ${name}'s.
      both: ${name}'s, and also ${other}'s.

brief: |
  A scenario is about two people who each have an object of the same kind. Such an object has two properties, P and Q,
  each with two levels, and there are two tests. By ordinary physics, what the P test measures depends on P and not on
  Q, and what the Q test measures depends on Q and not on P. The "high" level of a property is the one that gives the
  GREATER measurement in its test, even if it is the smaller, lighter or weaker of the two.

  The slots are combined in many ways. The objects differ in just one property, and get either test:
  - scene, "(name)'s (thing) (level), and (other)'s (level). Each (level of the other property). In all else the two
    are alike", a test. Asked: "For whose (thing) will (measure) be greater?" (or "smaller"). If the test is the other
    property's, the key is "Practically the same for both".
  - scene, "Each (thing) either (level) or (level). Each also either (level) or (level)", a test, and "They find that
    (measure) is clearly greater for (name)'s (thing) than for (other)'s" (or smaller, or practically the same).
    Asked: how the objects differ.
  The reader must supply the physics: state the conditions that it needs (a light thread, no leaks), never the law.
  No physicist should dispute any key. Write plain prose in the present tense, with metric units.

stages:
  story:
    brief: |
      All four combinations of levels must be possible. Set the levels far apart, so that the effect of a property on
      its own test is large, and its effect on the other test is nil or about 2% at most. Best is a property that a
      layperson would wrongly expect to matter in the other test. Word a property's two levels alike. As far as you
      can, keep the words that tell P from Q out of the tests and measures.
    faults:
      direction_wrong: >-
        A high level does not give a clearly greater measurement in its own test than the low level, at either level of
        the other property. Work out both tests.
      not_independent: >-
        P would make a clear difference to what the Q test measures, or Q to what the P test measures, under the
        conditions stated.
      underspecified: An outcome depends on a condition that is neither stated nor the ordinary one to assume.
      levels_clash: Some combination of a level of P and a level of Q is impossible, or contradicts the scene or a test.
      no_physics: A measure only restates a property, or the text states the law that links them.
      scene_tells: The scene leaves a person out, or hints at which level either object has.
      phrase_misfits: A slot is ungrammatical or unnatural in a sentence that it is put into.

slots:
  name: {about: The first person's given name., example: Oriel, form: phrase, steered: true}
  other: {about: The second person's given name., example: Bas, form: phrase, steered: true}
  scene:
    about: Introduces both people and their objects, with whatever the objects have in common that the keys rest on.
    example: In a garden shed, Oriel and Bas each hang a small metal bob from a hook by a very light thread.
    rules: [{fault: scene_tells, mentions: [name, other]}]
  thing: {about: "The kind of object, as a singular noun with no article.", example: pendulum, form: phrase}
  p_high:
    <<: &phrase {form: phrase, rules: [{fault: phrase_misfits, omits: [name, other]}]}
    about: The level of P that gives the greater p_measure, as a verb phrase that follows "Oriel's (thing)".
    example: is 120 cm long
  p_low: {<<: *phrase, about: The level of P that gives the smaller p_measure., example: is 30 cm long}
  q_high: {<<: *phrase, about: The level of Q that gives the greater q_measure., example: has a mass of 400 g}
  q_low: {<<: *phrase, about: The level of Q that gives the smaller q_measure., example: has a mass of 100 g}
  p_test:
    <<: &test {rules: [{fault: phrase_misfits, omits: [name, other]}]}
    about: What is done to both objects alike in the test that P settles. It stands alone and gives no result.
    example: They draw each pendulum aside by five degrees and let it go.
  p_measure:
    <<: *phrase
    about: The quantity measured in p_test, as a singular noun phrase that starts with "the" and can be "greater".
    example: the time taken for ten swings
  q_test:
    <<: *test
    about: Likewise, the test that Q settles. It does not refer to the other test.
    example: They let each pendulum come completely to rest.
  q_measure: {<<: *phrase, about: The quantity measured in q_test., example: the downward pull on the hook}
