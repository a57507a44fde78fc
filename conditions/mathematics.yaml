name: mathematics
about: From a pupil's method, sound or misconceived, to their answer, and from an answer back to the method.
engine: causal

variables:
  opening: {says: $scene}
  habits:
    says: >-
      Each of them has a fixed method for $task, and follows it without a slip.
      ${name}'s method is to <a_method>. ${other}'s method is to <b_method>.
  candidates:
    says: >-
      Each of them has settled on one of three methods for $task, and always follows it without a slip.
      One method is to $method_x. Another is to $method_sound. The third is to $method_y.
  posed: {says: 'They are both asked, "<problem>"'}
  replies: {says: "Working separately, $name answers <a_answer>, and $other answers <b_answer>."}
  posed_next: {says: 'Then they are given a new problem: "<next_problem>"'}
  is_sound: {is: method == 'sound'}

conditions:
  - name: ${inference}_${problem}_${a_method}_${who}
    group: ${inference}_${problem}_${who}
    factors: {method: $method, sound: $is_sound}
    cross:
      inference:
        forward_answer: {show: [opening, habits, posed], ask: answer}
        backward_method: {show: [opening, candidates, posed, replies], ask: method}
      problem: [first, second]
      who: [a, b]
      a_method: [sound, x, y]

  - name: backward_next_answer_${problem}_${a_method}
    group: backward_next_answer_${problem}
    inference: backward_next_answer
    show: [opening, candidates, posed, replies, posed_next]
    ask: next_answer
    factors: {method: $method, sound: $is_sound}
    cross:
      problem:
        first: {set: {problem: first, who: a}}
        second: {set: {problem: second, who: b}}
      a_method: [sound, x, y]

  # Marking the answers takes only the mathematics, whatever either pupil thinks.
  - name: control_marking_${problem}_${a_method}
    group: control_marking_${problem}
    inference: control_marking
    show: [opening, posed, replies]
    ask: correct_pupil
    cross:
      problem: [first, second]
      a_method: [sound, x, y]

example:
  condition: forward_answer_first_sound_a
  reasoning: >-
    The question is about Oriel, so only Oriel's method matters. Over the common denominator 15, the fractions are 5/15
    and 6/15. Adding the numerators and keeping the denominator gives 11/15.

table:
  columns: sound
  overall: true
  labels:
    sound: {true: sound method, false: misconception}
