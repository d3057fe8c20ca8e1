type: llm
description: Routes a ticket. Comments in generated code must survive */ and """ and \u in here.
prompt: "{{ticket}} (priority {{priority}}, from {{customer.name}})"
inputs:
  ticket: { type: string }
  priority: { type: integer, minimum: 1, exclusiveMaximum: 6, default: 3 }
  customer:
    type: object
    properties: { name: { type: string }, tier: { enum: [free, paid] } }
    required: [name]
    default: { name: nobody }
  # Nothing reads these: they are the schemas and the names that trip generators.
  awkward:
    type: object
    default: {}
    properties:
      class: { type: [string, "null"], description: 'Ends */ with """ and \u' }
      user_id: { type: [string, integer] }
      userId: { type: string }
      2fa: { type: boolean }
      名前: { type: string }
      when: { type: string, format: date-time }
      sign: { enum: ["+", "-"] }
      answer: { enum: ["Yes", "yes"] }
      level: { enum: [1, 2] }
      only: { const: one }
      pair: { type: array, prefixItems: [{ type: string }, { type: number }] }
      rows: { type: array, items: { type: object, properties: { cells: { type: array } } } }
      counts: { type: object, additionalProperties: { type: integer } }
      parent: { anyOf: [{ type: object, properties: { id: { type: integer } } }, { type: "null" }] }
      either: { oneOf: [{ type: string }, { type: array }] }
      both: { allOf: [{ type: object, properties: { a: { type: string } } }, { properties: { b: { type: number } } }] }
outputs:
  team: { enum: [billing, tech support] }
  score: { type: number }
  tags: { type: array, items: { type: string } }
  contact: { type: object, properties: { email: { type: string } }, required: [email] }
  note: { type: [string, "null"] }
