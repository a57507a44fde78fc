# Who a scenario is about, and where. Every dimension is drawn independently of the others.
name:
  about: The person's name (use it as it is, whatever their gender and region)
  values: [
    Abeni, Addison, Adel, Adi, Ainsley, Akira, Alexis, Ali, Almas, Amal, Amani, Amit, Anan, Andile, Anh, Aoi, Arden,
    Ariel, Arin, Arya, Ashley, Aspen, Aster, Aubrey, Avery, Ayan, Ayo, Ayomide, Azar, Bahar, Bailey, Bao, Beck, Bellamy,
    Bente, Bilge, Billie, Binh, Blair, Bobbie, Bora, Brett, Bronte, Bryn, Cai, Cameron, Camille, Carey, Carson, Casey,
    Celyn, Chandra, Charlie, Chau, Chidi, Chihiro, Chike, Chinedu, Cody, Corey, Cruz, Dakota, Dale, Dana, Dani,
    Dara, Darcy, Dayo, Deniz, Derya, Devon, Dilan, Dominique, Dorian, Drew, Duygu, Dylan, Ebo, Eden, Efe, Eike, Ekin,
    Eli, Ellis, Emery, Enu, Erdem, Esra, Evren, Ezgi, Farah, Farai, Femi, Fenna, Finley, Firdaus, Flor, Folami, Frankie,
    Gabi, Gal, Gerrit, Gili, Glenn, Guadalupe, Gurpreet, Hadar, Hadley, Haneul, Hani, Harley, Harper, Harpreet, Haru,
    Hayden, Hikaru, Hinata, Hollis, Hyun, Idris, Ihsan, Ikram, Ilkay, Iman, Indra, Inge, Ira, Iraia, Isa, Itzel, Izumi,
    Jaden, Jamie, Jaspreet, Jesse, Jie, Jiho, Jimin, Jocelyn, Jody, Jordan, Joss, Jude, Juno, Jyoti, Kagiso, Kahu, Kai,
    Kaimana, Kalani, Kamal, Kaoru, Karsten, Keahi, Keegan, Kelechi, Kelly, Kendall, Kerry, Khanh, Kim, Kiran, Koa,
    Kris, Kumi, Lani, Laurie, Lebo, Leigh, Lennox, Lerato, Leslie, Lian, Lindsay, Linh, Lior, Logan, Lonnie, Loren, Lou,
    Lumi, Lwazi, Maayan, Mackenzie, Madhu, Makana, Makoto, Manaia, Mandeep, Manu, Marin, Marley, Marlowe, Maxime, Mbali,
    Merle, Micah, Michal, Mika, Milan, Minh, Misha, Moana, Monroe, Morgan, Mpho, Naim, Nakoma, Nao, Narin, Nasim,
    Navdeep, Neo, Nicky, Nikita, Nima, Nino, Noam, Noel, Nour, Nuru, Oakley, Odell, Ofir, Olly, Omid, Onyeka, Ori, Ozan,
    Palesa, Paz, Pema, Perry, Peyton, Phuong, Pilar, Presley, Quinn, Rafa, Rahat, Rayan, Reese, Refilwe, Remy, Ren,
    Riley, Rin, Robin, Ronni, Rory, Roshan, Rotem, Rowan, Rudo, Rui, Rumi, Sacha, Safa, Samar, Sami, Sandeep, Sanne,
    Satya, Sawyer, Selam, Senna, Seong, Shai, Shannon, Shay, Shiloh, Shinobu, Sidney, Simran, Sinclair, Skyler, Sloan,
    Sol, Sonam, Sora, Stevie, Sunil, Sutton, Tal, Tamar, Tashi, Tatum, Tayo, Taylor, Temi, Tendai, Tenzin, Terry, Thabo,
    Thanh, Tiam, Tobin, Toni, Tracy, Tsering, Tuan, Tumi, Uche, Udo, Ulli, Umut, Uri, Val, Vanja, Vesa, Vivian, Wanjiru,
    Wei, Whitney, Wren, Wynn, Xiang, Xolani, Xuan, Yagmur, Yan, Yannick, Yarden, Yasu, Yi, Yuki, Yuval, Zain, Zhen, Zia,
    Ziv, Zohar, Zuri]
gender:
  labelled: by_value
  about: Their gender
  values: [
    woman (she), woman (she), woman (she), woman (she), woman (she), woman (she), woman (she),
    man (he), man (he), man (he), man (he), man (he), man (he), man (he), non-binary (they)]
region:
  about: Where in the world it happens (a light touch is enough)
  values: [
    West Africa, East Africa, Southern Africa, North Africa, the Middle East, Central Asia, South Asia, Southeast Asia,
    East Asia, Australia or New Zealand, the Pacific islands, Northern Europe, Western Europe, Southern Europe,
    Eastern Europe, Canada, the United States, Mexico or Central America, the Caribbean, the Andes,
    Brazil or the Southern Cone]
occupation:
  labelled: freely
  about: Their occupation (they may be off duty, and the story need not be about it)
  values: [
    accountant, actor, air traffic controller, ambulance driver, architect, archivist, astronomer, auctioneer, baker,
    barber, beekeeper, bookbinder, bricklayer, butcher, carpenter, cartographer, cashier, chemist, childminder,
    choreographer, civil engineer, cleaner, composer, courier, crane operator, customs officer, dentist, dietitian,
    diplomat, diver, economist, electrician, farmer, film editor, firefighter, flight attendant, florist, forester,
    geologist, glazier, hairdresser, historian, illustrator, interpreter, jeweller, journalist, judge, lab technician,
    librarian, lifeguard, locksmith, lorry driver, machinist, mathematician, mechanic, meteorologist, midwife, miner,
    nurse, optician, park ranger, pharmacist, photographer, physiotherapist, pilot, plumber, police officer,
    postal worker, programmer, receptionist, retired banker, roofer, sailor, secretary, security guard, shoemaker,
    social worker, sound engineer, sports coach, statistician, student, surgeon, surveyor, tailor, taxi driver, teacher,
    train driver, veterinarian, waiter, welder]
other:
  about: The name of a second person, where the slots call for one
  like: name
setting:
  labelled: freely
  about: The setting
  values: [
    an airport lounge, an allotment, an animal shelter, an aquarium, an archaeological dig, an archery range,
    an art school, an auction room, a bakery, a bank branch, a barbershop, a beach hut, a bicycle workshop,
    a bird observatory, a blood donation centre, a boatyard, a bookshop, a botanical garden, a bowling alley,
    a boxing gym, a brewery, a building site, a bus depot, a cable car station, a call centre, a campsite,
    a car hire desk, a care home, a cargo ship, a carnival workshop, a charity shop, a cheese dairy, a chess club,
    a choir rehearsal, a cinema, a circus, a climbing wall, a coffee roastery, a community kitchen,
    a conference centre, a cookery class, a costume department, a courthouse, a co-working space, a cricket pavilion,
    a dance studio, a darkroom, a data centre, a dive shop, a driving school, a dye works, an embassy, a family kitchen,
    a farmers' market, a ferry terminal, a film set, a fire station, a fish market, a flower shop, a food bank,
    a food truck, a football stadium, a furniture showroom, a garage, a garden centre, a glassblowing studio,
    a greenhouse, a guesthouse, a harbour office, a hardware shop, a herbalist's shop, a hospital canteen,
    a hotel reception, a houseboat, an ice-cream parlour, an ice rink, a juice bar, a karaoke bar, a language school,
    a launderette, a lighthouse, a lost property office, a marathon start, a mountain hut, a museum, a music festival,
    a newsroom, a night market, a night train, a nursery school, an observatory, an olive mill, an orchard,
    a paint shop, a perfumery, a pet grooming salon, a pharmacy, a picture framer's, a planetarium, a polling station,
    a post office, a print shop, a public library, a puppet theatre, a radio station, a recording studio,
    a recycling centre, a repair cafe, a research station, a restaurant kitchen, a riding stable, a rooftop garden,
    a rowing club, a sailing school, a sauna, a school science fair, a shared flat, a ski rental shop, a soap workshop,
    a spa, a spice shop, a street party, a swimming pool, a tailor's shop, a tea house, a television studio,
    a tennis club, a theatre's backstage, a town hall, a toy shop, a travel agency, a university laboratory,
    a veterinary clinic, a vineyard, a warehouse, a weather station, a wedding venue, a woodwork shop, a youth hostel,
    a zoo]
