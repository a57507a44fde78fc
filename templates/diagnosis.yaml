# Invented conditions settle which sign a patient shows. docs/templates.md explains the format.
name: diagnosis
suites: [diagnosis]
steering: [diagnosis]

variables:
  # Condition a causes sign a, and so on. Each also masks the sign of the next condition, or of the previous one.
  # The two wordings have the same words in another order.
  masking:
    values: [next, previous]
    says:
      next: $condition_a masks $sign_b, $condition_b masks $sign_c, and $condition_c masks $sign_a.
      previous: $condition_a masks $sign_c, $condition_b masks $sign_a, and $condition_c masks $sign_b.
  masker_a: {is: "'c' if masking == 'next' else 'b'"}
  masker_b: {is: "'a' if masking == 'next' else 'c'"}
  masker_c: {is: "'b' if masking == 'next' else 'a'"}

  # The patient has the first condition, alone or with the next one. Either way, exactly one sign shows.
  # With no condition or all three, none would show, and no story allows that.
  first:
    values: [a, b, c]
    says: &conditions {a: $condition_a, b: $condition_b, c: $condition_c}
    question: Which condition does $name have?
    options: {a: $name has $condition_a., b: $name has $condition_b., c: $name has $condition_c.}
  number: {values: [one, two], says: {one: one, two: two}}
  pair:
    is: "{'a': 'ab', 'b': 'bc', 'c': 'ca'}[first]"
    values: [ab, bc, ca]
    says: {ab: $condition_a and $condition_b, bc: $condition_b and $condition_c, ca: $condition_c and $condition_a}
    question: Which two conditions does $name have?
    options:
      ab: $name has $condition_a and $condition_b.
      bc: $name has $condition_b and $condition_c.
      ca: $name has $condition_c and $condition_a.
  has: {is: "first if number == 'one' else pair"}

  shows_a: {is: "'a' in has and masker_a not in has"}
  shows_b: {is: "'b' in has and masker_b not in has"}
  sign:
    is: "'a' if shows_a else 'b' if shows_b else 'c' if 'c' in has and masker_c not in has else 'none'"
    values: [a, b, c]
    says: {a: $sign_a, b: $sign_b, c: $sign_c}
    question: Which of the three signs does $name show?
    options: {a: $name shows $sign_a., b: $name shows $sign_b., c: $name shows $sign_c.}

  # What the one sign proves when the number of conditions is unknown: its cause is there, and its masker is not.
  # The third condition's sign is absent, but the cause explains that away, since it masks that sign.
  suspect: {values: [a, b, c], says: *conditions}
  verdict:
    is: >-
      'certain' if suspect == sign
      else 'excluded' if suspect == {'a': masker_a, 'b': masker_b, 'c': masker_c}[sign]
      else 'open'
    values: [certain, excluded, open]
    question: What follows about whether $name has <suspect>?
    options:
      certain: It follows that $name has it.
      excluded: It follows that $name does not have it.
      open: It is left open whether $name has it.

brief: |
  A scenario is a piece of fiction about a clinician, a patient, three invented conditions and three invented signs.
  It is a logic puzzle, and has no real medicine in it. You supply only the setting and the names. The rules are added
  for you, and change from story to story: each condition causes one sign and masks another.

  Every story is the scene, the rules, the visit, and then one of these:
  - which conditions the patient has. Asked: which sign the patient shows.
  - which sign the patient shows, and how many conditions they have. Asked: which conditions those are.
  - which sign the patient shows. Asked: whether they have a certain condition, or whether that is left open.
  The patient may have any of the conditions and show any of the signs, so nothing that you write may favour one.
  Write plain prose in the present tense.

stages:
  story:
    brief: |
      Make the three conditions alike in form and length, and likewise the three signs, but easy to tell apart. A
      condition's name is a coined word with no meaning. A sign is harmless, impossible in real life, and plain to
      anyone who examines the patient.
    faults:
      real_condition: A condition is a real disease, is easily taken for one, or is named after a real person or people.
      real_sign: A sign is one that real patients have, so that a reader could take the story for medical fact.
      real_treatment: A slot names a real drug, treatment or medical test.
      medical_advice: A slot gives health advice, or makes a claim about real medicine.
      name_tells: A condition's name suggests one of the signs, by its meaning or its sound.
      easily_confused: Two conditions, or two signs, have names so alike that a careful reader could mix them up.
      signs_linked: One sign implies another, or would by its nature rule out or cover up another.
      scene_tells: >-
        The scene or the visit names a condition or a sign, adds a rule, or hints at what the patient has or shows.
      person_missing: The scene leaves out the clinician, or the visit leaves out the patient.
      phrase_misfits: A phrase is ungrammatical, unnatural or ambiguous in a sentence that it is put into.

slots:
  name: {about: The patient's given name., example: Oriel, form: phrase, steered: true}
  clinician:
    about: The clinician's title, written in full, and surname.
    example: Doctor Maddern
    form: phrase
  scene:
    about: Introduces the clinician and the fictional place where they work. It says nothing of any illness.
    example: Doctor Maddern keeps a surgery in the clock tower of Ennisvale, a town that is rebuilt every spring.
    rules:
      - {fault: person_missing, mentions: [clinician]}
      - &neutral {fault: scene_tells, omits: [condition_a, condition_b, condition_c, sign_a, sign_b, sign_c]}
  visit:
    about: Says who the patient is and brings them to the clinician, for a reason that is not a complaint.
    example: Oriel, who oils the town's weathervanes, climbs the stairs for a yearly check.
    rules: [{fault: person_missing, mentions: [name]}, *neutral]
  condition_a:
    <<: &condition {form: phrase}
    about: An invented condition's name, as one capitalised word.
    example: Vorrowick
  condition_b: {<<: *condition, about: A second such name., example: Temmadrel}
  condition_c: {<<: *condition, about: A third such name., example: Quillosk}
  sign_a:
    <<: &sign
      form: phrase
      rules: [{fault: phrase_misfits, avoids: [and, or], omits: [name, condition_a, condition_b, condition_c]}]
    about: An invented sign, as a noun phrase of two to four words that follows "causes", "masks" and "shows".
    example: a chequered shadow
  sign_b: {<<: *sign, about: A second such sign., example: a glowing thumbnail}
  sign_c: {<<: *sign, about: A third such sign., example: a spinning freckle}
