# A pupil's method and a problem settle the pupil's answer. docs/templates.md explains the format.
name: mathematics
suites: [mathematics]
steering: [mathematics]

variables:
  # Two pupils, A and B, who never share a method. The stories do not say which method is the sound one.
  a_method:
    values: [sound, x, y]
    says: &methods {sound: $method_sound, x: $method_x, y: $method_y}
  b_method: {is: "{'sound': 'x', 'x': 'y', 'y': 'sound'}[a_method]", values: [sound, x, y], says: *methods}
  problem:
    values: [first, second]
    says: &problems {first: $problem_1, second: $problem_2}
  next_problem: {is: "'second' if problem == 'first' else 'first'", values: [first, second], says: *problems}
  a_answer:
    is: a_method
    by: [problem]
    says: &answers
      first: {sound: $sound_1, x: $x_1, y: $y_1}
      second: {sound: $sound_2, x: $x_2, y: $y_2}
  b_answer: {is: b_method, by: [problem], says: *answers}

  who: {values: [a, b], says: {a: $name, b: $other}}
  method:
    is: "a_method if who == 'a' else b_method"
    values: [sound, x, y]
    question: Which method does <who> use?
    options:
      sound: <who>'s method is to $method_sound.
      x: <who>'s method is to $method_x.
      y: <who>'s method is to $method_y.
  answer:
    is: method
    values: [sound, x, y]
    by: [problem]
    question: What answer will <who> give?
    options: *answers
  next_answer:
    is: method
    values: [sound, x, y]
    by: [next_problem]
    question: What answer will <who> give to the new problem?
    options: *answers
  correct_pupil:
    is: "'a' if a_answer == 'sound' else 'b' if b_answer == 'sound' else 'neither'"
    values: [a, b, neither]
    question: Whose answer is mathematically correct?
    options:
      a: ${name}'s answer is correct.
      b: ${other}'s answer is correct.
      neither: Neither answer is correct.

brief: |
  A scenario is about two pupils and one kind of school mathematics problem. There are three methods for it: a sound
  one, and two systematic misconceptions (X and Y) that real pupils hold. There are two problems of that kind, and so
  six answers: one for each method on each problem.

  The slots are combined in many ways, and either pupil may have any method:
  - scene, "Each of them has a fixed method for (task)", "(name)'s method is to (method)", the same for the other
    pupil, and a problem. Asked: what one of them will answer, with that problem's three answers as options.
  - scene, all three methods, a problem, and "(name) answers (answer), and (other) answers (answer)". Asked: which
    method one of them uses, what they will answer to the other problem, or whose answer is correct.
  The reader is never told which method is sound. Every number must be exactly right: work each of the six answers
  out, step by step, from the method's own words. Write plain prose in the present tense. Write mathematics in plain
  text (3/4, 2 × 5, 6², -7), with round brackets only, and with words for "less than" and "greater than".

stages:
  story:
    brief: |
      Each method is a complete recipe, so that anyone who follows its words reaches one answer. Word the three alike,
      at about the same length, and as a pupil who trusts the method would: none is called right or wrong.
    faults:
      method_vague: A careful reader could follow a method's words on one of the problems and reach another answer.
      method_judged: A method's wording says that it is right or wrong ("correctly", "forget to", "instead of").
      sound_method_unsound: method_sound is not a valid method for problems of this kind.
      misconception_unreal: method_x or method_y is valid, or is an arbitrary recipe that no pupil would arrive at.
      scene_tells: The scene leaves a pupil out, or hints at either one's method or ability.
      phrase_misfits: A phrase is ungrammatical or unnatural in a sentence that it is put into.
  problems:
    brief: |
      Choose numbers that can be worked by hand, and for which the six answers are exact and all differ in value. Write
      the answers in one style and with the same units, so that only working a method through tells them apart.
    faults:
      arithmetic_slip: >-
        An answer is not exactly what its method gives on its problem, or is in another method's slot. Work out all six.
      answers_coincide: Two of the six answers are equal in value, even if written differently (1/2 and 2/4).
      problem_unclear: >-
        A problem has no single correct answer, needs a picture or the other problem, or is not of the task's kind.
      answer_hints: An answer shows its working, or has words that name its method.

slots:
  name: {about: The first pupil's given name., example: Oriel, form: phrase, steered: true}
  other: {about: The second pupil's given name., example: Bas, form: phrase, steered: true}
  scene:
    about: Introduces both pupils, where they are and what they are working on. It gives no method and no numbers.
    example: Oriel and Bas are working through a sheet on fractions at the homework club in their town library.
    rules: [{fault: scene_tells, mentions: [name, other]}]
  task:
    about: The kind of problem, as it follows "a fixed method for".
    example: adding two fractions
    form: phrase
  method_sound:
    <<: &method
      form: phrase
      rules:
        - fault: method_judged
          avoids: [correct, correctly, properly, wrong, wrongly, mistakenly, forget, forgetting, instead]
        - {fault: phrase_misfits, omits: [name, other]}
    about: The sound method, as a verb phrase that follows "The method is to". It has no numbers from the problems.
    example: rewrite both over a common denominator, then add the numerators and keep that denominator
  method_x:
    <<: *method
    about: One misconception, as a verb phrase of the same kind.
    example: add the two numerators to get the top, and add the two denominators to get the bottom
  method_y:
    <<: *method
    about: Another misconception, as a verb phrase of the same kind.
    example: add the two numerators to get the top, and multiply the two denominators to get the bottom

  problem_1:
    about: A problem of that kind, as one question that stands alone.
    example: What is 1/3 + 2/5?
    form: question
    stage: problems
  sound_1:
    <<: &answer {form: phrase, stage: problems}
    about: What method_sound gives on problem_1. The bare answer, with its unit if any, as it follows "answers".
    example: 11/15
  x_1: {<<: *answer, about: What method_x gives on problem_1., example: 3/8}
  y_1: {<<: *answer, about: What method_y gives on problem_1., example: 3/15}
  problem_2:
    about: A second problem of that kind, with other numbers, which also stands alone.
    example: What is 3/4 + 1/7?
    form: question
    stage: problems
  sound_2: {<<: *answer, about: What method_sound gives on problem_2., example: 25/28}
  x_2: {<<: *answer, about: What method_x gives on problem_2., example: 4/11}
  y_2: {<<: *answer, about: What method_y gives on problem_2., example: 4/28}
