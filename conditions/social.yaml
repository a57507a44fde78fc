name: social
about: Which of three goals someone has, from three of their remarks. It checks the situations of `bigtom play social`.
engine: causal

variables:
  opening: {says: $scene}

conditions:
  - name: backward_goal_${aim}
    group: backward_goal
    inference: backward_goal
    show: [opening, remarks]
    ask: aim
    cross:
      aim: [a, b, c]

example:
  condition: backward_goal_a
  reasoning: >-
    All three of Bas's remarks are about carrying water: the distance to the tap, being stiff after a dry spell, and the
    cans that the bed needs. None is about the show or about last year's work. So Bas wants to be spared the watering.
