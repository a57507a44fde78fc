# What the people of `mail` and of `nested`'s levels decide. These are model-written. Answers are read by their values, so
# each value is one word, which no other list and no sentence of those suites has. A detail needs ten values or more.
- {name: room, phrase: "the {} Room", values: [Oak, Elm, Cedar, Maple, Birch, Willow, Larch, Alder, Walnut, Poplar, Spruce]}
- {name: month, values: [January, February, April, June, July, August, September, October, November, December]}
- name: speaker
  phrase: Dr {}
  values: [Okafor, Lindqvist, Moreau, Tanaka, Castillo, Novak, Haddad, Brennan, Petrov, Mbeki, Rossi]
- name: caterer
  phrase: "{} Kitchen"
  values: [Saffron, Juniper, Paprika, Fennel, Nutmeg, Tamarind, Sorrel, Caraway, Sumac, Cardamom, Clove]
- {name: colour scheme, values: [teal, crimson, amber, violet, ochre, indigo, scarlet, turquoise, lilac, maroon, beige]}
- {name: music, values: [jazz, reggae, salsa, flamenco, tango, bluegrass, samba, ska, calypso, gospel, opera]}
- name: table flower
  phrase: the {}
  values: [tulip, orchid, dahlia, freesia, marigold, hyacinth, carnation, sunflower, daffodil, zinnia, camellia]
- name: dessert
  values: [tiramisu, pavlova, baklava, trifle, sorbet, cheesecake, strudel, flan, mousse, gelato, meringue]
- name: door code
  values: ["4821", "7395", "2608", "9154", "3047", "6712", "8563", "1479", "5930", "7286", "3691"]
- name: raffle prize
  phrase: a {}
  values: [bicycle, kettle, telescope, hammock, camera, blender, kite, guitar, tent, teapot, lantern]
