# Two people, where they meet, and what the agent is after.
name:
  about: The agent's name (use it as it is)
  values: [
    Abena, Adrian, Aylin, Basil, Bianca, Cormac, Damini, Dario, Edith, Enzo, Farouk, Gita, Greta, Hamid, Ines, Ivo,
    Jasper, Jia, Kaito, Keisha, Lena, Lindiwe, Manu, Mirela, Nabil, Nora, Obi, Petra, Quentin, Rhea, Rohan, Selma,
    Stefan, Talia, Tunde, Ulla, Vikram, Wilma, Yuna, Zoran]
other:
  about: The partner's name
  like: name
# It is called `setting` so that `generate --topics` replaces it.
setting:
  labelled: by_value
  about: The walk of life
  values: [
    a shared flat, a family gathering, a small office, a restaurant kitchen, a choir, a football club, a farm,
    a research lab, a school staffroom, a bicycle workshop, a hospital rota, a film set, a building site, a harbour,
    a bookshop, a wedding's planning, a street of neighbours, a charity, a recording studio, a food market, a museum,
    a camping trip, a start-up, a town council, a pottery, a stable, a newspaper, a dance school, a hotel, a house move]
kind:
  labelled: by_value
  about: What the agent is after
  values: [
    buying something at a price that is haggled over, buying something at a price that is haggled over,
    getting a favour, sharing out something scarce, changing the partner's mind about a plan, mending a quarrel]
