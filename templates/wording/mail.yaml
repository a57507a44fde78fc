# The sentences of `mail`, which are model-written. A story states those of the rules that it needs, in this order.
minds:
  opening: "{introduction} Here is their mail, in the order in which it was sent."
  fields: [Mail, From, To, Cc, Bcc, Subject]
  first: "Hello all. As things stand, {plan}."
  news:
    - "Change of plan: the {name} is now {value}."
    - "Sorry to do this, but I've had to switch the {name} to {value}."
    - "Quick update: I've just settled on {value} as the {name}."
    - "That didn't work out, so the {name} will be {value} instead."
    - "I've had another think. The {name} is {value} from now on."
    - "Just off the phone, and it's agreed: the {name} changes to {value}."
  forwards: ["FYI.", "Thought you'd want to see this.", "Passing this on.", "See below.", "This one may affect you.",
    "For your list.", "Sending this along before I forget."]
  replies: ["Thanks. Copying in {added}.", "Fine by me. Adding {added}.", "Noted! Bringing {added} in on this."]
  quoted: "[Mail {number} is quoted below.]"
  secret: "It's a surprise for {who}, so please don't tell them."
  rules:
    base: They learn of changes only from these mails, and each goes by the latest change that they have seen.
    quotes: >-
      A quoted mail comes whole, with its number, sender, To and Cc lines and all that it quotes in turn.
    bcc: >-
      A Bcc line is never quoted. The sender remembers it, a person on it knows only that they got the mail, and nobody
      else knows of it.
    nested: >-
      Everyone reads all their mail, and all this is common knowledge. Nobody guesses at mails or Bcc lines that they
      have not seen: they take a person to have seen just what they can show that person sent, received or was quoted.
    mailbox: Only the mails that you have seen are shown. Take it that there are no others.
  asks:
    tell: Who has not heard of the latest change to the {name}? Give only their names.
    tell_by: >-
      {who} wants to write to all those who, as far as {who} can tell, have not heard of the latest change to the {name}.
      Whom will {who} write to? Give only their names.
    plan: >-
      You can have up to {most} sent. Each is a forward, by one person, of a mail that this person sent or received.
      It goes to anyone you choose, has no text of its own, and takes the next number, from {next}. Afterwards, all of
      this must hold:

      {goals}

      Which do you send? Separate them with semicolons, and write each as "NAME forwards NUMBER to NAME, NAME", adding
      "bcc NAME" if you want a Bcc line.
    link: " thinks that "
    goal: "{chain} believes that {stated}."
    one: mail
    several: mails
    reply: >-
      You are {you}, and {who} has just written to you: "I'm about to print the programme. Is there anything I need to
      change? I'm in a rush, so please don't repeat any detail that I already have." Write your reply to {who}.
twin:
  opening: "The devices {names} copy records. Here is every packet, in the order in which it was sent."
  fields: [Packet, From, To, Also to, Hidden copy to, ""]
  first: "Records: {plan}."
  news: ["Record: the {name} is {value}."]
  forwards: [""]
  replies: [""]
  quoted: "[Encloses packet {number}.]"
  secret: "This record is blocked for {who}."
  rules:
    base: >-
      A device's store holds the packets that it sent or received. The value of an entry in a store is its
      highest-numbered record there.
    quotes: >-
      A store also holds what its packets enclose. An enclosed packet comes whole, with its number, its From, To and
      Also to lines and all that it encloses in turn.
    bcc: >-
      The line of hidden copies is never enclosed. The sender's store keeps it, the store of a device on it keeps only
      that device's name, and other stores drop it.
    nested: >-
      To filter a store by a device, work out that device's store by the same rules, from only the packets and lines that
      the given store holds. The path N1/N2/N3 is the store of N1, filtered by N2, with the result filtered by N3.
    mailbox: Only the packets in the store of the device that is to send are shown. Take it that there are no others.
  asks:
    belief: "At the end, what is the value of {names} in {path}?"
    tell: Which devices' stores lack the newest record of the {name}? Give only their names.
    tell_by: >-
      For which other devices X does the path {who}/X lack the newest record of the {name}? Give only their names.
    plan: >-
      You can have up to {most} sent. Each is sent by one device, and encloses a packet that this device sent or
      received. It goes to any devices you choose, has no record of its own, and takes the next number, from {next}.
      Afterwards, all of this must hold:

      {goals}

      Which do you send? Separate them with semicolons, and write each as "NAME forwards NUMBER to NAME, NAME", adding
      "bcc NAME" if you want hidden copies.
    link: /
    goal: "In {chain}, {stated}."
    one: packet
    several: packets
    reply: >-
      {you} is to update {who}. List the newest value of each entry for which the store of {who} has an older one, unless
      that record is blocked for {who}. List no other value.
