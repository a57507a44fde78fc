name: second-order
about: What one person thinks that the other believes and will do.
engine: causal
version: 2
uses: two-people
rules: >-
  Nobody checks on anything or passes on any news unless the story says so, and nobody supposes that anyone has. Each of
  the two knows where the other has gone or stayed, and what the other wants. Whoever learns of the change also learns
  that everyone in the room was shown or told it.

variables:
  # Only the trip during the change is told, in the same words whoever makes it.
  gone: {is: "'b' if a_present else 'a'", says: &people {a: $name, b: $other}}
  gone_goes: {says: $a_leaves <a_purpose>}
  # The news may reach the one who is away, and may be thought to.
  access:
    values: [a_open, b_open, secret, supposed]
    # The two incidents begin alike, and their endings name nobody. So no phrase about a person goes with a key.
    says:
      a_open: <arrangement>
      b_open: <arrangement>
      secret:
        - At once <stayer> texts <gone> the news. The phone reports that it could not be sent, but in fact it gets
          through and is read straight away.
        - Just as this is going on, <gone> happens to pass the window near where <stayer> is standing. Everything can be seen and
          heard from there, but nobody inside notices the passer-by.
        - Hearing this, <stayer> leaves <gone> a voice message about it. An error on the screen says that nothing was
          recorded, yet the whole message arrives and is played within a minute.
        - Just then <gone> rings, and <stayer> tells the news. The call seems to have been cut off before that, but
          the line is still open, and the caller hears everything.
        - Straight away <stayer> emails <gone> about it. The email appears to bounce, though it really does arrive and
          is read a moment later.
        - While this is happening, <gone> has doubled back for a jacket, which <stayer> has hung outside the door. From there the
          whole thing is plain to see and hear, though the visit goes unnoticed.
        - So <stayer> asks a friend to take the news to <gone> in person. The friend says that there is no time, but
          then runs the errand after all without telling anyone.
        - A moment later <stayer> sends <gone> a photo with a line of explanation. It is marked as undelivered, but
          that is a glitch, and it has been opened and read.
      supposed:
        - At once <stayer> texts <gone> the news. The phone reports that it has been read, but in fact it was opened
          by accident in a pocket and is never seen.
        - Just as this is going on, <gone> happens to pass the window near where <stayer> is standing. Everyone inside is sure that
          the passer-by has caught it all, but nothing can be seen or heard through the glass.
        - Hearing this, <stayer> leaves <gone> a voice message about it. A tick on the screen says that it has been
          played, yet the message never arrives.
        - Just then <gone> rings, and <stayer> tells the news. Those in the room take it that the caller has heard
          everything, but the line had already gone dead.
        - Straight away <stayer> emails <gone> about it. A receipt says that the email has been read, though it really
          lies unseen in a junk folder.
        - While this is happening, <gone> has doubled back for a jacket, which <stayer> has hung outside the door. It looks from
          inside as if the whole thing has been overheard, though not a word or a glimpse gets that far.
        - So <stayer> asks a friend to take the news to <gone> in person. The friend comes back and says that it is
          done, but has really forgotten all about it.
        - A moment later <stayer> sends <gone> a photo with a line of explanation. It is marked as seen, but that is
          a glitch, and it was never delivered.
  informed: {is: "'b' if access == 'b_open' else 'a'", says: *people}
  uninformed: {is: "'b' if informed == 'a' else 'a'", says: *people}
  arrangement:
    says:
      - As both know, $actor is a great texter and tells <informed> every scrap of news at once, but has no number for
        <uninformed> at all.
      - As always, it all goes into the group chat, which <informed> is known to read constantly and <uninformed> never to
        open.
      - The two often laugh at how $actor, an old family friend, texts <informed> about everything within a minute,
        but never thinks of texting <uninformed> too.
      - As usual, a message with the details goes round to everyone, and both know that <informed> reads such things instantly
        and that <uninformed> has no phone.
      - Being a chatterbox, as they both know, $actor always rings <informed> straight away about such things, though
        never rings <uninformed> as well.
      - Both know that such details always go out by text, that <informed> has a phone to hand and that <uninformed> has
        left one at home.
      - They both know that $actor, who is close to <informed> and has barely met <uninformed>, texts any news at once to
        the one and never to the other.
      - An automatic alert gives the details, and they know from experience that <informed> checks these at once and that
        <uninformed> has them switched off.
  who_hears: {is: "access in [who ~ '_open', 'secret']"}
  partner_thought_to_hear: {is: "access in [partner ~ '_open', 'supposed']"}
  who_knows: {is: who_present or who_hears}
  ascribed:
    is: after if who_knows and (partner_present or partner_thought_to_hear) else before
    values: [old, new]
    question: What does <who> think that <partner> now believes about $thing?
    options:
      old: <who> thinks that <partner> believes that $state_old.
      new: <who> thinks that <partner> believes that $state_new.
  ascribed_is_true: {is: ascribed == after}
  expected:
    is: ascribed
    values: [old, new]
    given: [wish]
    question: What does <who> expect that <partner> will do?
    options: {old: <who> expects that <partner> will $plan_old., new: <who> expects that <partner> will $plan_new.}

conditions:
  - name: ${inference}_${direction}_${access}_${start}_${when}_${who}
    group: ${inference}_${direction}_${access}_${start}
    factors: {ascribed: $ascribed_is_true}
    cross:
      inference:
        second_order_belief: {show: [opening, first_trip, the_change, access], ask: ascribed}
        second_order_action: {show: [purposeful_opening, first_trip, the_change, access], ask: expected}
      direction: [old_to_new, new_to_old]
      access: [a_open, b_open, secret, supposed]
      start: [in, out]
      when: [early, late]
      who: [a, b]

table:
  columns: ascribed
  overall: true
  labels:
    ascribed: {true: ascribes true, false: ascribes false}
