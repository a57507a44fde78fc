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
