about: Seven raw items, four parts and five targets, each with one recipe.
recipes:
  - {makes: frame, from: [timber, resin]}
  - {makes: gear, from: [ore, coal]}
  - {makes: lens, from: [sand, coal]}
  - {makes: cord, from: [flax, wax]}
  - {makes: clock, from: [gear, lens]}
  - {makes: kite, from: [frame, cord]}
  - {makes: lantern, from: [lens, cord]}
  - {makes: cart, from: [frame, gear]}
  - {makes: telescope, from: [lens, frame]}
