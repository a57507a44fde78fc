name: intention
about: The same outcome, brought about knowingly or by mistake.
engine: causal
uses: two-people
rules: >-
  During a change, people are where the story last put them.
  Nobody checks on anything or passes on any news unless the story says so, and a change leaves no sign for someone who
  comes in later. Nobody forgets what they have learned, and everyone knows what trouble follows from getting it wrong.

variables:
  asking:
    unless: enquiry
    says: [a visitor asks about $thing, a friend rings to ask about $thing, a newcomer wants to know about $thing,
           somebody asks how things stand with $thing]
  answering: {says: [says, replies, answers, assures them, tells them, explains, says firmly, responds]}
  claim: {says: "<later> <asking>, and <who> <answering> that <before>."}
  sincerity:
    is: "'mistake' if held == before else 'lie'"
    question: What <who> says is false. Is it a lie or an honest mistake?
    options: {lie: It is a lie., mistake: It is a mistake.}

  # The deed suits the state before the change, and so causes trouble.
  mishap:
    is: after
    says: {old: <later> <who> <trouble_if_old>., new: <later> <who> <trouble_if_new>.}
  trouble_if_old:
    unless: mishap_old
    says: &advice
      - advises a visitor who wants to $goal to <outdated_plan>, which turns out badly for the visitor
      - tells a newcomer who hopes to $goal to <outdated_plan>, and the newcomer is put to needless trouble
      - persuades a friend who is trying to $goal to <outdated_plan>, which the friend comes to regret
      - urges a neighbour who needs to $goal to <outdated_plan>, and this proves a nuisance for the neighbour
  trouble_if_new: {unless: mishap_new, says: *advice}
  outdated_plan: {is: before, says: {old: $plan_old, new: $plan_new}}
  intent:
    is: "'unwitting' if held == before else 'knowing'"
    question: Does <who> cause this trouble knowingly or by mistake?
    options: {knowing: Knowingly., unwitting: By mistake.}

conditions:
  - name: ${inference}_${direction}_${start}_${when}_${who}
    group: ${inference}_${direction}_${start}
    factors: {belief: $held_is_true}
    cross:
      inference:
        lie: {show: [opening, turns, claim], ask: sincerity}
        outcome: {show: [opening, turns, mishap], ask: intent}
        # Controls, on the same stories.
        belief: {show: [opening, turns, claim], ask: held}
        reality: {show: [opening, turns, claim], ask: reality}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

table:
  columns: belief
  overall: true
  labels:
    belief: {true: true belief, false: false belief}
