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
