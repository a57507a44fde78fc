# The three dimensions along which Gandhi et al. (2023) describe scenarios.
state:
  labelled: by_value
  about: The kind of state that changes
  values: [
    what a container holds, an ingredient or flavour, a scent or treatment that something has been given,
    where something is kept, a machine's setting, a code or password, a time or booking, a price or fee,
    a route or destination, who something is assigned to, whether something is charged or working,
    what something is made of or fitted with, a temperature or dampness, whether something is locked or fastened]
mechanism:
  labelled: by_value
  about: What changes it
  values: [
    someone's deliberate decision, someone's mistake or mix-up, someone trying to help, someone following a routine,
    someone acting on a request or instruction, an accident or a fault, an automatic system,
    a child or an animal or the weather]
# Not every state can be tasted or smelled, so the medium is drawn among those that suit the state.
medium:
  labelled: by_value
  about: How the person perceives the change, if they do
  by: state
  under:
    what a container holds: [sight, smell, taste, touch, hearing]
    an ingredient or flavour: [taste, taste, smell]
    a scent or treatment that something has been given: [smell, smell, touch]
    where something is kept: [sight, sight, hearing]
    a machine's setting: [an instrument, hearing, sight]
    a code or password: [reading, hearing, sight]
    a time or booking: [reading, hearing]
    a price or fee: [reading, hearing, an instrument]
    a route or destination: [reading, hearing, an instrument]
    who something is assigned to: [reading, hearing, sight]
    whether something is charged or working: [an instrument, an instrument, hearing]
    what something is made of or fitted with: [touch, touch, sight]
    a temperature or dampness: [touch, an instrument]
    whether something is locked or fastened: [hearing, touch, sight]
