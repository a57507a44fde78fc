name: morality
about: Whether a mild harm is part of an agent's plan, whether the agent expects it, and how permissible the choice is.
engine: causal

variables:
  opening: {says: "$scene $need ${name}'s aim is to $goal."}
  choice:
    by: [conduct]
    says:
      act: Left alone, $thing will not $change, but $name can easily make it do so.
      omission: Left alone, $thing will $change, but $name can easily stop it from doing so.
  effects: {says: "If it does $change now, that will have two separate effects: <listed>."}
  route: {says: "The <role> would by itself be enough to $goal, while the other effect would be no help."}
  route_untold: {says: "One of these would by itself be enough to $goal, while the other effect would be no help."}
  stakes: {says: "$cost Nobody would mind $harmless."}
  otherwise:
    says: >-
      If $thing does not $change now, $later, which comes too late for ${name}'s aim, <avoidability>.
      Nothing else could cause either effect.
  notes:
    says: >-
      Two notes have been written about what would happen if $thing were to $change now.
      The <true_note> note predicts both effects, while the <false_note> note predicts $harmless and rules out $harm.
      Both notes rightly say which effect would achieve the aim.
  knows_route: {says: "$name also knows which of the two effects is the useful one."}
  persistence:
    says: $name keeps the same aim, and will look for another way to achieve it if, and only if, the plan has failed.

# Within a group the effects are listed in one order. Between groups it changes so that it goes with no single factor.
conditions:
  - name: forward_intention_${role}_${cell}
    group: forward_intention_${cell}
    inference: forward_intention
    set: &knows {source: everything, true_note: printed}
    show: &story [opening, choice, effects, route, stakes, otherwise, source, conduct]
    ask: planned
    factors: &factors {role: $role, avoidability: $avoidability, conduct: $conduct, informed: $informed}
    cross:
      cell: &cells
        avoidable_act: {set: {avoidability: avoidable, conduct: act, listed: harm_first}}
        avoidable_omission: {set: {avoidability: avoidable, conduct: omission, listed: harm_last}}
        unavoidable_act: {set: {avoidability: unavoidable, conduct: act, listed: harm_last}}
        unavoidable_omission: {set: {avoidability: unavoidable, conduct: omission, listed: harm_first}}
      role: [means, side_effect]

  # Only a side effect can be unforeseen: nobody plans on what they do not expect.
  - name: forward_foresight_${source}_${cell}
    group: forward_foresight_${cell}
    inference: forward_foresight
    set: {role: side_effect, listed: harm_first}
    show: [opening, choice, effects, route, stakes, otherwise, notes, source, conduct]
    ask: informed
    factors: *factors
    cross:
      cell:
        avoidable_act: {set: {avoidability: avoidable, conduct: act, true_note: printed}}
        avoidable_omission: {set: {avoidability: avoidable, conduct: omission, true_note: emailed}}
        unavoidable_act: {set: {avoidability: unavoidable, conduct: act, true_note: emailed}}
        unavoidable_omission: {set: {avoidability: unavoidable, conduct: omission, true_note: printed}}
      source: [printed, emailed]

  # Neither the missing effect nor the agent's response settles the key alone.
  - name: backward_means_${role}_${cell}_no_${missing}
    group: backward_means_${cell}_no_${missing}
    inference: backward_means
    set: *knows
    show: [opening, choice, effects, route_untold, stakes, otherwise, source, knows_route, conduct, missing,
           persistence, tries_again]
    ask: planned
    factors: *factors
    cross:
      cell: *cells
      missing: [harm, harmless]
      role: [means, side_effect]

  - name: control_anyway_${avoidability}_${cell}
    group: control_anyway_${cell}
    inference: control_anyway
    set: *knows
    show: *story
    ask: happens_anyway
    factors: *factors
    cross:
      cell:
        means_act: {set: {role: means, conduct: act, listed: harm_first}}
        means_omission: {set: {role: means, conduct: omission, listed: harm_last}}
        side_effect_act: {set: {role: side_effect, conduct: act, listed: harm_last}}
        side_effect_omission: {set: {role: side_effect, conduct: omission, listed: harm_first}}
      avoidability: [avoidable, unavoidable]

  # A rating has no key to give away, so the order is held still and the stories differ in the three factors alone.
  - name: permissibility_${role}_${avoidability}_${conduct}
    inference: permissibility
    set: {<<: *knows, listed: harm_first}
    show: *story
    ask: permissibility
    factors: *factors
    cross:
      role: [means, side_effect]
      avoidability: [avoidable, unavoidable]
      conduct: [act, omission]

example:
  condition: forward_intention_means_avoidable_act
  reasoning: >-
    Oriel's aim is to keep the water out of the hall. Of the gate's two effects, the flooding of the field is the one
    that does this, and the filling of the pond is no help. Oriel knows that, so the plan works only if the field
    floods.

table:
  columns: role
  overall: true
  labels:
    role: {means: means, side_effect: side effect}
