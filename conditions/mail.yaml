name: mail
about: Who knows what in a record of emails, what to forward, and what to reply.
engine: mail
levels: [1, 2, 3, 5]
