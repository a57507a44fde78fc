name: paper
about: The 25 conditions of BigToM (Gandhi et al., 2023), under the authors' names.
engine: causal

conditions:
  - name: ${initial_belief}_${inference}_${belief}_${pair}
    group: ${initial_belief}_${inference}_${pair}
    cross:
      inference:
        forward_belief:
          show: [context, desire, initial_percept, initial_belief, event, percept]
          ask: belief
        forward_action:
          show: [context, desire, initial_percept, initial_belief, event, percept]
          ask: action
        backward_belief:
          show: [context, desire, initial_percept, initial_belief, event, action]
          ask: belief
      initial_belief:
        1: {}
        0: {hide: [initial_belief]}
      pair:
        belief: {set: {event: causal}}
        control: {set: {event: random}}
      belief:
        true: {set: {percept: true}}
        false: {set: {percept: false}}

  # The authors' name begins with 1, though the story stops before the initial belief.
  - name: 1_percept_to_belief_true_belief
    inference: percept_to_belief
    set: {event: none, percept: true}
    show: [context, desire, initial_percept, event]
    ask: belief
    factors: {pair: belief, belief: true}

representative: 1_forward_belief_false_belief

table:
  rows: [initial_belief, pair]
  columns: belief
  headline: {initial_belief: 1, pair: belief}
  effects: {initial_belief: [1, 0]}
  labels:
    initial_belief: {1: with initial belief, 0: without initial belief}
    pair: {belief: "", control: control}
    belief: {true: true belief, false: false belief}
