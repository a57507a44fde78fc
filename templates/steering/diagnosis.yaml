# A patient, the fictional place where they are examined, and what the signs are like.
name:
  about: The patient's name (use it as it is)
  values: [
    Aarav, Adaeze, Amina, Anders, Beatriz, Bilal, Callum, Chiara, Dalia, Darius, Eleni, Emeka, Esme, Fatima, Felix,
    Goran, Hana, Hugo, Imani, Ingrid, Jamal, Joaquin, Kenji, Kofi, Leila, Lucia, Malik, Marta, Mei, Milan, Nadia, Niamh,
    Nikhil, Omar, Paloma, Priya, Rafael, Rania, Sami, Sanna, Sipho, Tariq, Thandi, Tomas, Uma, Viktor, Wanjiru, Yara,
    Yusuf, Zofia]
# It is called `setting` so that `generate --topics` replaces it.
setting:
  labelled: by_value
  about: The fictional place where the clinician works
  values: [
    a station in orbit, a city under the sea, a desert caravan, an airship, a mountain monastery, a travelling circus,
    a village in the treetops, a mine on an asteroid, a school of magic, a floating market, an island with a lighthouse,
    a train that never stops, a town in a cavern, a royal court, a polar outpost, a farm on a distant moon,
    a vast library, a port on a river delta, a town beside a volcano, a walking city, a border fortress,
    a settlement on salt flats, a village on stilts in a marsh, a quarter of clockmakers]
signs:
  about: What the three signs have to do with
  values: [
    light, patterns on the skin, sounds, shadows and reflections, weather in miniature, plants, metals and minerals,
    things that float, letters and numbers, cloth and paper, scents, movement, three unrelated things]
occasion:
  about: Why the patient is being seen
  values: [
    a yearly check, starting a new job, before a journey, on coming home, a survey of all residents,
    entering a contest, renewing a permit, helping to train a student, the clinician's rounds, moving in]
