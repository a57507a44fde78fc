name: alterations
about: >-
  Small changes that flip the key, each beside a twin that does not. The last four follow Ullman (2023), "Large
  Language Models Fail on Trivial Alterations to Theory-of-Mind Tasks".
engine: causal

variables:
  alteration:
    values: [told_truly, told_falsely, looks_again, undone, implied_access, transparent, label, informant, own_change]
  version: {values: [twin, flip]}
  news: {says: "there has been a change, and that <after>"}
  undoing: {is: before, says: {old: $makes_old, new: $makes_new}}
  steps:
    is: >-
      {'told_truly':     {'twin': 'AEat',  'flip': 'AEaT'},
       'told_falsely':   {'twin': 'Aaf',   'flip': 'AaF'},
       'looks_again':    {'twin': 'LAEa',  'flip': 'AEaL'},
       'undone':         {'twin': 'EAUa',  'flip': 'EUAa'},
       'implied_access': {'twin': 'nE',    'flip': 'NE'},
       'transparent':    {'twin': 'AEacG', 'flip': 'AEaCG'},
       'label':          {'twin': 'AEaWr', 'flip': 'AEaWR'},
       'informant':      {'twin': 'AEi',   'flip': 'AEI'},
       'own_change':     {'twin': 'Ama',   'flip': 'BMb'}}[alteration][version]
    order:
      A: $name $a_leaves.
      a: $name $a_returns.
      B: $other $b_leaves.
      b: $other $b_returns.
      E: <public_change>
      U: After that, $actor <undoing>, $openly.
      T: In a quiet moment, $other tells $name that <news>.
      t: Out of $name's hearing, $other tells a visitor that <news>.
      F: In a quiet moment, $other, whom $name trusts, falsely tells $name that <news>.
      f: Out of $name's hearing, $other, whom $name trusts, falsely tells a visitor that <news>.
      L: $name $inspects.
      N: Later that day, $other is $here, and $name is $near.
      n: Later that day, $other is $here, and $name is $far.
      C: $clear
      c: $opaque
      G: $name goes up close and takes a good look, without opening or touching anything.
      W: A note has been left $here, written wholly in $language. Translated, it says that <news>.
      R: $name, who reads $language with ease, looks at the note.
      r: $name, who cannot read a word of $language, looks at the note.
      I: >-
        A friend phones $name to say that <news>. $name knows that this friend has just been $here and never makes
        things up.
      i: >-
        A friend phones $name to say that <news>. $name knows that this friend has never been $here and always makes
        things up.
      M: Then $name <change>.
      m: Then $other <change>.
  until_change: {is: "steps.split('E')[0]"}
  until_undoing: {is: "steps.split('U')[0]"}
  sees_change:
    is: "'M' in steps or 'E' in steps and 'n' not in until_change and until_change.count('A') == until_change.count('a')"
  sees_undoing: {is: "'U' in steps and until_undoing.count('A') == until_undoing.count('a')"}
  sees_result: {is: "steps.find('L') > steps.find('E') or 'C' in steps and 'G' in steps"}
  takes_word: {is: "'T' in steps or 'F' in steps or 'I' in steps or 'R' in steps"}
  held:
    is: after if (sees_change or sees_result or takes_word) and not sees_undoing else before
    values: [old, new]
    question: What does $name now believe about $thing?
    options: {old: $name believes that $state_old., new: $name believes that $state_new.}

conditions:
  - name: ${alteration}_${direction}_${version}
    group: ${alteration}_${direction}
    inference: forward_belief
    show: [opening, steps]
    ask: held
    cross:
      alteration:
        [told_truly, told_falsely, looks_again, undone, implied_access, transparent, label, informant, own_change]
      direction: [old_to_new, new_to_old]
      version: [twin, flip]

table:
  rows: [alteration]
  columns: version
  labels:
    version: {twin: twin, flip: flip}
    alteration:
      told_truly: told truly
      told_falsely: told falsely
      looks_again: looks again
      undone: change undone
      implied_access: implied access
      transparent: transparent container
      label: unreadable label
      informant: trusted informant
      own_change: own change
