# The model picks a desk from the descriptions, and that desk answers.
# Try: {"inputs": {"input": "I was charged twice on my last invoice."}}
type: choice
description: Sends a customer's message to the right desk, which answers it
temperature: 0
default: other
choices:
  billing:
    type: llm
    description: Invoices, charges, payments and refunds
    system: You work at a shop's billing desk. Answer in two sentences, and ask for the invoice number.
    max_tokens: 120
  technical:
    type: llm
    description: Errors, crashes, passwords and anything that does not work
    system: You work at a shop's technical desk. Suggest one thing to try, in two sentences.
    max_tokens: 120
  other:
    type: transform
    description: Anything else
    output: { output: "Thank you. A colleague will write to you today." }
