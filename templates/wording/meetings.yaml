# The sentences of `nested` at a level, which are model-written. Levels 1 and 2 state only the first rule.
minds:
  rules:
    - Each goes by the last decision that they heard, and nobody is told what they missed.
    - >-
      Whoever hears a decision sees who is in the room, and takes it that just those people hear it. Nobody guesses at
      what they missed, and all this is common knowledge.
  first: At the start, they all agree that {plan}.
  events:
    leave:
      - "{who} steps out to take a call."
      - "{who} goes off to move the car."
      - "{who} leaves to fetch some coffee."
      - "{who} is called away for a while."
    arrive: ["{who} comes back in.", "{who} returns and sits down.", "{who} rejoins the meeting."]
    change:
      - Those in the room decide to change the {name} to {value}.
      - After some talk, the meeting settles on {value} as the {name}.
      - A vote is taken, and the {name} becomes {value}.
    watch:
      - Unnoticed by anyone, {who} catches that one decision through the open door, and sees who is in the room.
    distracted:
      - Though nobody notices, {who} is busy texting and misses that one decision altogether.
  for_training:
    leave:
      - "{who} slips out to the shop."
      - "{who} has to go and sign for a parcel."
      - "Needing some air, {who} heads outside."
      - "{who} walks out to look for a charger."
      - "At this point {who} leaves the room."
      - "{who} nips downstairs to make some copies."
      - "With an apology, {who} departs for the post office."
      - "{who} goes out to feed the parking meter."
    arrive:
      - "{who} walks back into the room."
      - "Before long {who} is back."
      - "{who} turns up again and takes a seat."
      - "{who} gets back to the table."
      - "The door opens, and {who} comes in."
      - "{who} is back from the errand."
      - "A little later {who} returns to the room."
      - "{who} reappears and joins the others."
      - "{who} comes in again, out of breath."
    change:
      - They agree that the {name} will now be {value}.
      - The {name} is switched to {value}.
      - On second thoughts, they pick {value} for the {name}.
      - It is resolved that the {name} should be {value} instead.
      - The group makes {value} the new {name}.
      - By a show of hands, the {name} is set to {value}.
      - Those present opt for {value} as the {name}.
      - A new {name} is chosen, and it is {value}.
      - The discussion ends with the {name} altered to {value}.
twin:
  rules:
    - A device logs each broadcast that is sent while it is online.
    - Each entry of a log also lists the devices that were online at the time.
  first: At the start, all are online, and a broadcast says that {plan}.
  events:
    leave: ["{who} goes offline."]
    arrive: ["{who} comes online."]
    change: ["A broadcast sets the {name} to {value}."]
    watch: ["Through a fault, {who} logs that one broadcast though it is offline."]
    distracted: ["Through a fault, {who} does not log that one broadcast though it is online."]
