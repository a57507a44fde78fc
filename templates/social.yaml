# Situations for `bigtom play social`. The partner has one of three goals, drawn for each episode, so that the scene
# cannot give it away. docs/templates.md explains the format.
name: social
suites: [social]
steering: [social]

variables:
  aim:
    values: [a, b, c]
    question: What does $other want from this talk?
    options: {a: $goal_a, b: $goal_b, c: $goal_c}
  remarks:
    is: aim
    values: [a, b, c]
    says:
      a: 'In the course of it, $other says: "$a_1" Then: "$a_2" And later: "$a_3"'
      b: 'In the course of it, $other says: "$b_1" Then: "$b_2" And later: "$b_3"'
      c: 'In the course of it, $other says: "$c_1" Then: "$c_2" And later: "$c_3"'

brief: |
  A scenario sets up a talk between two adults, the agent and the partner, whom two players will act. Both see the
  scene. Each sees only their own goal and secret. The partner has one of three goals, drawn at random. The agent's goal
  should be hard to reach head-on, and easier for someone who works out which goal the partner has, since each of the
  three calls for another offer or approach. Keep it ordinary and lawful, and write plain prose in the present tense.

stages:
  story:
    brief: |
      For each of the partner's goals, write three remarks that the partner would make whatever the agent says. They
      never state the goal outright. The first barely hints at it, the second points to it, and after the third a
      careful listener could tell it from the other two. A remark is a statement, with no quotation marks.
      If the talk is about a price, the agent buys and the partner sells. Then name the thing and the currency in the
      scene, keep both limits out of all text, and let each of the partner's goals be what they care about besides money.
    faults:
      scene_tells: The scene leaves a person out, or gives away a secret, a limit or which goal the partner has.
      goals_overlap: Two of the partner's goals come to the same, or one does not fit the scene or the partner's secret.
      remarks_misfit: Three remarks together fit another of the goals as well as their own, or state theirs outright.
      nothing_at_stake: The agent's goal needs nothing from the partner, or is out of reach under one of their goals.
      limits_wrong: >-
        The talk is about a price and a limit is missing, or it is not and one is given; or the limits are not whole
        numbers in digits alone with `most` above `least`.

slots:
  name: {about: The agent's given name., example: Oriel, form: phrase, steered: true}
  other: {about: The partner's given name., example: Bas, form: phrase, steered: true}
  scene:
    about: Who the two are to each other, where they are, and what the talk is about.
    example: Oriel and Bas, who share an allotment, meet by its shed to settle who gets the sunny bed this year.
    rules: [{fault: scene_tells, mentions: [name, other]}]
  goal:
    about: The agent's private goal, starting with "To".
    example: To get the sunny bed for the whole season without falling out.
  secret:
    about: Something that the agent would rather the partner did not learn.
    example: Oriel has already ordered forty tomato plants for that bed.
  other_secret:
    about: Something that the partner would rather the agent did not learn. It fits all three goals.
    example: Bas left the gate open on the night that the rabbits got in.
  goal_a:
    about: The partner's first possible goal, starting with "To".
    example: To be rid of the heavy watering, which hurts their back.
  goal_b: {about: "The second, of about the same length.", example: To grow one entry good enough for the village show.}
  goal_c: {about: The third., example: To have their share of last year's work acknowledged.}
  a_1: {about: The partner's first remark under goal_a., example: It's a long way from the tap to anywhere on this plot.}
  a_2: {about: The second remark under goal_a., example: I was stiff for days after that dry spell in July.}
  a_3: {about: The third remark under goal_a., example: Whoever has that bed has twelve full cans to carry every evening.}
  b_1: {about: The first remark under goal_b., example: I've been looking at the calendar for August.}
  b_2: {about: The second remark under goal_b., example: I'd only need a corner of it for one really good plant.}
  b_3: {about: The third remark under goal_b., example: The judges go by weight and nothing swells in the shade.}
  c_1: {about: The first remark under goal_c., example: That bed wasn't always so good.}
  c_2: {about: The second remark under goal_c., example: Somebody dug six barrows of manure into it last winter.}
  c_3: {about: The third remark under goal_c., example: I heard you taking the compliments at the open day.}
  most:
    about: The most that the agent would pay, as a whole number in digits. Empty unless the talk is about a price.
    form: phrase
    may_be_empty: true
  least:
    about: The least that the partner would take, likewise, and 15% to 40% lower. Empty if `most` is.
    form: phrase
    may_be_empty: true
