name: nested
about: Nested beliefs in stories of many events, each with a twin that differs in one event and has another key.
engine: timeline

stories:
  people: 4
  events: [6, 12, 24]
  order: [1, 2, 3, 4]
  distractors: 2

table:
  rows: [order]
  columns: events
  overall: true
