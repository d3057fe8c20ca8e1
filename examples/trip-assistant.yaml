# Try: {"inputs": {"input": "What does a ticket to Prague cost?"}}
type: orchestrator
description: Helps with a trip, through the model's own tool calling
planner: native
max_steps: 4
tools:
  fare:
    type: transform
    description: Gives the price in euros of a train ticket from Berlin to a city
    inputs:
      city: { type: string, enum: [Hamburg, Munich, Prague, Vienna] }
    output:
      output: "{{ {'Hamburg': 38, 'Munich': 74, 'Prague': 29, 'Vienna': 61}[city] }}"
  book:
    type: pipeline
    description: Books a train ticket from Berlin to a city
    inputs:
      city: { type: string, enum: [Hamburg, Munich, Prague, Vienna] }
    steps:
      - { type: approval, message: "Book a ticket to {{city}}?" }
      - { type: transform, output: { output: "The ticket to {{city}} is booked." } }
