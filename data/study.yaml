# What a study's pages say. The texts are model-written.
consent: |
  This is a trial run: the researchers have given no consent text. Please go on only if you are one of them.

  Your answers, and the time that each takes, are stored under a pseudonym.

instructions:
  answer: |
    On each page you will read a short story and answer one question about it. Go only by what the story says, and
    choose what fits best. The stories have nothing to do with each other.

    Please work on your own, without a search engine or an AI tool. You cannot go back to an earlier page. Read every
    question to its end, since some may check that you are paying attention.
  rate: |
    On each page you will read a short story, a question about it, and its options. One is marked as right. Say how far
    you agree with three statements about them. The stories have nothing to do with each other.

    Please work on your own, without a search engine or an AI tool. You cannot go back to an earlier page. Read every
    page to its end, since some may check that you are paying attention.

# The three measures of quality of Gandhi et al. (2023), in our words.
statements:
  story: The story is easy to understand.
  question: The question and its options are relevant to the story, and clear.
  key: The answer that is marked as right is unambiguously right.
scale: [Strongly disagree, Disagree, Neither, Agree, Strongly agree]

# The first option is the one to choose. Four options leave a guesser one chance in four.
checks:
  - story: Nadia runs a stall at the Saturday market. She arrives early, sets out her jars of honey, and writes the prices on a slate. It looks like rain.
    question: This question checks your attention. Whatever the story says, please choose the answer about a bicycle.
    options: [Nadia sells a bicycle., Nadia sells honey., Nadia sells slates., Nadia sells umbrellas.]
  - story: Tomas is painting the fence behind his house. He has one tin of green paint left, and hopes that it will be enough. His dog sleeps in the shade.
    question: This question checks your attention. Whatever the story says, please choose the answer with the word purple.
    options: [The paint is purple., The paint is green., The paint is white., The paint is brown.]
  - story: Wen takes the night train to the coast. She finds her seat, puts her bag on the rack, and opens a book. The train leaves on time.
    question: This question checks your attention. Whatever the story says, please choose the answer about a boat.
    options: [Wen travels by boat., Wen travels by train., Wen travels by bus., Wen travels on foot.]
  - story: Idris is baking for his sister's birthday. He weighs the flour, breaks three eggs into a bowl, and turns the oven on. The radio is playing.
    question: This question checks your attention. Whatever the story says, please choose the answer with the word seven.
    options: [Idris uses seven eggs., Idris uses three eggs., Idris uses two eggs., Idris uses no eggs.]
  - story: Paloma works at the town library. On Monday she mends a torn atlas and returns it to its shelf. Then she waters the plants by the window.
    question: This question checks your attention. Whatever the story says, please choose the answer about Friday.
    options: [It happens on Friday., It happens on Monday., It happens on Tuesday., It happens on Sunday.]
  - story: Kofi coaches a children's football team. Before practice he pumps up the balls and sets out the cones. The grass has just been cut.
    question: This question checks your attention. Whatever the story says, please choose the answer about chess.
    options: [Kofi coaches chess., Kofi coaches football., Kofi coaches tennis., Kofi coaches swimming.]
