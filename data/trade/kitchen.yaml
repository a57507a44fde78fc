about: A deeper graph, in which butter and syrup can each be made in two ways.
recipes:
  - {makes: flour, from: [wheat, wheat]}
  - {makes: butter, from: [milk, salt]}
  - {makes: butter, from: [nuts, salt]}
  - {makes: syrup, from: [cane, water]}
  - {makes: syrup, from: [berries, water]}
  - {makes: dough, from: [flour, water]}
  - {makes: custard, from: [milk, egg]}
  - {makes: pie, from: [dough, berries, butter]}
  - {makes: noodles, from: [dough, egg, salt]}
  - {makes: toffee, from: [syrup, butter, nuts]}
  - {makes: trifle, from: [custard, syrup, berries]}
  - {makes: pancake, from: [flour, custard, cane]}
