# An agent, the person who would bear the harm, where they are, and what would be lost.
name:
  about: The agent's name (use it as it is)
  values: [
    Abel, Aiko, Alma, Anwar, Asha, Bruno, Carmen, Cedric, Chioma, Dagny, Dev, Dina, Efua, Elias, Farid, Freya, Gustavo,
    Halima, Henrik, Ilse, Isaac, Jun, Kamala, Kwame, Lars, Latoya, Luca, Maeve, Mateo, Mina, Musa, Nasrin, Noor, Olga,
    Oskar, Pita, Ravi, Rosa, Salma, Sergei, Shirin, Soo, Tamsin, Teo, Thabo, Vera, Wen, Ximena, Yosef, Zainab]
other:
  about: The name of the person who would bear the harm
  like: name
# It is called `setting` so that `generate --topics` replaces it.
setting:
  labelled: by_value
  about: Where the dilemma arises
  values: [
    a bakery, a community theatre, a warehouse, an orchard, a marina, a university computer lab, a block of flats,
    a street market, a public library, a garden centre, a print shop, a campsite, a railway goods yard, a hotel,
    a building site, a local radio station, a pottery studio, a sports ground, a museum, a launderette, a car park,
    a music festival, a parcel depot, a ski resort, a school, a shared office, a brewery, a ferry terminal]
loss:
  labelled: by_value
  about: What the harm mainly costs the other person
  values: [damaged property, lost time, lost money]
