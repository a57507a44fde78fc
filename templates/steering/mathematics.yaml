# Two pupils, the mathematics that they are doing, and where.
name:
  about: The first pupil's name (use it as it is)
  values: [
    Aarav, Adaeze, Amina, Anders, Beatriz, Bilal, Callum, Chiara, Dalia, Darius, Eleni, Emeka, Esme, Fatima, Felix,
    Goran, Hana, Hugo, Imani, Ingrid, Jamal, Joaquin, Kenji, Kofi, Leila, Lucia, Malik, Marta, Mei, Milan, Nadia, Niamh,
    Nikhil, Omar, Paloma, Priya, Rafael, Rania, Sami, Sanna, Sipho, Tariq, Thandi, Tomas, Uma, Viktor, Wanjiru, Yara,
    Yusuf, Zofia]
other:
  about: The second pupil's name
  like: name
# It is called `setting` so that `generate --topics` replaces it.
setting:
  labelled: by_value
  about: The mathematical topic
  values: [
    subtraction in columns, addition in columns, multiplying two-digit numbers, division with a remainder,
    order of operations, rounding, subtracting negative numbers, a fraction of an amount, dividing fractions,
    mixed numbers and improper fractions, comparing decimals, multiplying decimals, turning fractions into decimals,
    successive percentage changes, reverse percentages, sharing in a ratio, scaling a recipe, inverse proportion,
    area of a triangle, perimeter, volume or surface area, angles in polygons, the sides of a right-angled triangle,
    converting units, time between two clock readings, average speed, the median, the mean from a frequency table,
    probability, counting combinations, solving a linear equation, substituting into an expression,
    expanding brackets, laws of indices, terms of a sequence, gradient of a line]
occasion:
  about: Where or when the pupils are working
  values: [
    an ordinary lesson, a warm-up quiz, homework at a kitchen table, an online lesson, a session with a tutor,
    revision before an exam, an evening class for adults, a summer school, a journey to school, a lunchtime club,
    a classroom game, a lesson with a trainee teacher, a practice app, a lesson outdoors]
