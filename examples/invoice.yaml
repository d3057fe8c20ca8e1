# An invoice, as a photo or a PDF, to typed JSON. The model copies the figures, and the next step checks that they add up.
# From a terminal: chainyard run examples/invoice.yaml my-invoice.pdf
# Try: {"inputs": {"scan": {"name": "invoice.txt", "data": "SGFyYm91ciBQYXBlciBMdGQKSW52b2ljZSAyMDQxLCAzIE1hcmNoIDIwMjUKQ29weSBwYXBlciA4MC4wMApFbnZlbG9wZXMgMjAuMDAKTmV0IDEwMC4wMCwgVkFUIDE5LjAwLCB0b3RhbCBFVVIgMTE5LjAw"}}}
type: pipeline
description: Reads an invoice from a photo, a scan or a document
inputs:
  scan: { type: file, description: The invoice }
steps:
  - type: llm
    name: extract
    system: Copy the details of the invoice exactly as they are printed. Do not calculate or correct anything.
    prompt: Read this invoice.
    attachments: ["{{scan}}"]
    temperature: 0
    max_tokens: 2000
    outputs:
      supplier: { type: string }
      number: { type: string }
      date: { type: string, pattern: '^\d{4}-\d{2}-\d{2}$', description: The date of issue as YYYY-MM-DD }
      currency: { type: string, pattern: "^[A-Z]{3}$", description: "Its ISO code, such as EUR" }
      lines:
        type: array
        items:
          type: object
          properties: { description: { type: string }, amount: { type: number } }
          required: [description, amount]
      net: { type: number, description: The total before tax }
      tax: { type: number }
      total: { type: number }
  - type: transform
    output:
      invoice: "{{steps.extract}}"
      adds_up: "{{net + tax - total < 0.005 && total - net - tax < 0.005}}"
