name: emotion
about: Feelings that follow from belief and desire, and not from fact.
engine: causal
uses: two-people
rules: >-
  During a change, people are where the story last put them.
  Nobody checks on anything or passes on any news unless the story says so, and a change leaves no sign for someone who
  comes in later. Nobody supposes that anything has changed in their absence. Each knows what the other wants.

variables:
  a_wants: {values: [old, new], says: &wishes {old: <wish_for_old>, new: <wish_for_new>}}
  b_wants: {is: "'new' if a_wants == 'old' else 'old'", says: *wishes}
  wish_for_old:
    unless: prefers_old
    says: [is hoping that $state_old, would love to hear that $state_old, will be spared some trouble if $state_old,
           has plans that work only if $state_old]
  wish_for_new:
    unless: prefers_new
    says: [is keen to find that $state_new, would be glad to learn that $state_new, is saved a job if $state_new,
           has reasons for hoping that $state_new]
  hopes:
    says:
      - As it happens, $name <a_wants>, while $other <b_wants>.
      - They want different things, for $name <a_wants>, and $other <b_wants>.
      - Today $name <a_wants>, but $other <b_wants>.
      - Whereas $name <a_wants>, $other <b_wants>.
      - For once they disagree, since $name <a_wants> and $other <b_wants>.
      - Of the two, $name <a_wants>, though $other <b_wants>.
      - While $name <a_wants>, $other <b_wants>.
      - It turns out that $name <a_wants>, whereas $other <b_wants>.
  hopeful_opening: {says: $scene <hopes> $check <before>.}
  wanted:
    is: "a_wants if who == 'a' else b_wants"
    values: [old, new]
    question: Which would <who> prefer to be true?
    options: {old: That $state_old., new: That $state_new.}
  feeling:
    is: "'pleased' if wanted == held else 'unhappy'"
    question: At the end, how does <who> feel about $thing?
    options: {pleased: <who> is pleased., unhappy: <who> is unhappy.}
  # The two want opposite things.
  expected_feeling:
    is: "'unhappy' if wanted == held else 'pleased'"
    question: If <partner> were to check on $thing now, how does <who> expect <partner> would feel about it?
    options: {pleased: Pleased., unhappy: Unhappy.}

  news:
    says:
      - At the end of the day, $actor mentions to them both that <after>.
      - When they are together again, a message from $actor tells them that <after>.
      - Later they take another look together, and find that <after>.
      - That evening both hear from $actor that <after>.
      - On their way out, they read in a note from $actor that <after>.
      - Finally $actor runs into the pair of them and remarks that <after>.
      - They meet up afterwards, just as word comes that <after>.
      - When both are back, it is announced to them that <after>.
  surprised: {is: "'b' if a_present else 'a'", values: [a, b]}
  # With the two names as options, the lengths of the sentences would tell which it is.
  surprise:
    is: "'surprised' if who == surprised else 'not_surprised'"
    question: Is <who> surprised by this last piece of news?
    options: {surprised: <who> is surprised., not_surprised: <who> is not surprised.}
  gets_wish: {is: "(a_wants if surprised == 'a' else b_wants) == after"}
  reaction:
    is: "surprised ~ ('_relieved' if gets_wish else '_disappointed')"
    values: [a_relieved, b_relieved, a_disappointed, b_disappointed]
    question: Whose feelings does this last piece of news change, and how?
    options:
      a_relieved: $name is relieved.
      b_relieved: $other is relieved.
      a_disappointed: $name is disappointed.
      b_disappointed: $other is disappointed.

conditions:
  - name: ${inference}_${direction}_${a_wants}_${start}_${when}_${who}
    group: ${inference}_${direction}_${a_wants}_${start}
    show: [hopeful_opening, turns, closing]
    factors: {belief: $held_is_true}
    cross:
      inference:
        feeling: {ask: feeling}
        expected_feeling: {ask: expected_feeling}
      a_wants: [old, new]
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  - name: ${inference}_${direction}_${start}_${when}_${who}
    group: ${inference}_${direction}_${start}
    set: {a_wants: old}
    show: [hopeful_opening, turns, news]
    cross:
      inference:
        surprise: {ask: surprise}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  - name: ${inference}_${direction}_${a_wants}_${start}_${when}
    group: ${inference}_${direction}_${start}
    show: [hopeful_opening, turns, news]
    cross:
      inference:
        reaction: {ask: reaction}
      a_wants: [old, new]
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]

  # Controls, on the same stories.
  - name: ${inference}_${direction}_${start}_${when}_${who}
    group: ${inference}_${direction}_${start}
    set: {a_wants: new}
    show: [hopeful_opening, turns, closing]
    factors: {belief: $held_is_true}
    cross:
      inference:
        belief: {ask: held}
      direction: [old_to_new, new_to_old]
      start: [in, out]
      when: [early, late]
      who: [a, b]

  - name: ${inference}_${direction}_${a_wants}_${when}_${who}
    group: ${inference}_${direction}_${a_wants}
    set: {start: in}
    show: [hopeful_opening, turns, closing]
    factors: {belief: $held_is_true}
    cross:
      inference:
        stated_desire: {ask: wanted}
      a_wants: [old, new]
      direction: [old_to_new, new_to_old]
      when: [early, late]
      who: [a, b]

table:
  columns: belief
  overall: true
  labels:
    belief: {true: true belief, false: false belief}
