name: errands
about: What someone wants and wrongly believes, from where they leave their orders.
engine: errands
levels: [1, 2, 3, 5]
