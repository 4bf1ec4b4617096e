id: twins

entities:
  - { name: dataset, aspects: [twinDecisions] }
