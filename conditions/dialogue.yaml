name: dialogue
about: Conversations that people leave and rejoin, with the kinds of question of FANToM (Kim et al., 2023).
engine: timeline

dialogues:
  people: 6

table:
  rows: [access]
  headline: {access: missed}
  labels:
    access: {missed: missed by some, control: heard by all}
