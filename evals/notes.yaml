# For each kind of story: how `track-lines` asks for notes, and a worked example. These are model-written.
events:
  instruction: |-
    Take notes of a story, from which a program will work out who believes what. Name all its people. Then write one line for each event, in order, in one of these forms:
    FACT = VALUE (how a thing stands at first, or what it changes to)
    NAME leaves
    NAME arrives
    NAME watches (is away, but secretly takes in the change just before)
    NAME misses (does not take in the change just before, and has not left)
    NAME tells NAMES: FACT = VALUE
    NAME lies to NAMES: FACT = VALUE
    Always use the same words for the same fact. Write only the notes.
  story: |-
    Ilse, Tomaz, Wren and Odile share a studio. At first, they all know that the kiln's setting is low and the glaze is celadon.
    Wren pops out to post a letter. Odile wanders off to the yard. The glaze is switched to tenmoku.
    Wren is back at her wheel. Ilse goes to answer the door. They turn the kiln's setting to high. Unseen by the others, Ilse hears this from the hall.
    Odile comes in again. Ilse walks back in. They agree on shino for the glaze. Tomaz has dozed off and takes none of it in, but nobody can tell.
  notes: |-
    People: Ilse, Tomaz, Wren, Odile
    kiln's setting = low
    glaze = celadon
    Wren leaves
    Odile leaves
    glaze = tenmoku
    Wren arrives
    Ilse leaves
    kiln's setting = high
    Ilse watches
    Odile arrives
    Ilse arrives
    glaze = shino
    Tomaz misses
mails:
  instruction: >-
    Take notes of some mails, from which a program will work out who believes what. Write one line for each mail, with its
    number, sender and recipients, any mail that it quotes, and FACT = VALUE for each fact that its own text gives. Always
    use the same words for the same fact. Write only the notes.
  story: |-
    Ilse, Tomaz, Wren and Odile share a studio.

    Mail 1
    From: Ilse
    To: Tomaz, Wren, Odile
    Subject: The firing
    To recap, the glaze is celadon and the kiln's setting is low.

    Mail 2
    From: Wren
    To: Odile
    Bcc: Tomaz
    Subject: Glaze
    We ran out, so I am making the glaze tenmoku.

    Mail 3
    From: Odile
    To: Ilse
    Cc: Wren
    Subject: Fwd: Glaze
    Have a look. [Mail 2 is quoted below.]
  notes: |-
    Mail 1; from Ilse; to Tomaz, Wren, Odile; glaze = celadon; kiln's setting = low
    Mail 2; from Wren; to Odile; bcc Tomaz; glaze = tenmoku
    Mail 3; from Odile; to Ilse; cc Wren; quotes 2
