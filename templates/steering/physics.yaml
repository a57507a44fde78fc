# Two people, the physics that they are trying out, and where.
name:
  about: The first person's name (use it as it is)
  values: [
    Aarav, Adaeze, Amina, Anders, Beatriz, Bilal, Callum, Chiara, Dalia, Darius, Eleni, Emeka, Esme, Fatima, Felix,
    Goran, Hana, Hugo, Imani, Ingrid, Jamal, Joaquin, Kenji, Kofi, Leila, Lucia, Malik, Marta, Mei, Milan, Nadia, Niamh,
    Nikhil, Omar, Paloma, Priya, Rafael, Rania, Sami, Sanna, Sipho, Tariq, Thandi, Tomas, Uma, Viktor, Wanjiru, Yara,
    Yusuf, Zofia]
other:
  about: The second person's name
  like: name
# It is called `setting` so that `generate --topics` replaces it.
setting:
  labelled: by_value
  about: The physical topic of at least one of the two tests
  values: [
    floating, weighing things under water, water pressure, boiling, warming in sunlight, falling and throwing,
    friction, lenses, batteries, gears and wheels, echoes, pulleys, thermal expansion, squeezing air, shadows,
    collecting rain, rolling down slopes, blocking sound or signals, static electricity, pinhole images,
    keeping things hot, electric heating, musical pitch, freezing]
occasion:
  about: Where or when they are trying it out
  values: [
    at home, a school laboratory, a science museum, a community workshop, an evening class, a summer camp,
    a science fair, a garage, a lunch break at work, filming a video, settling a bet, a weekend club]
