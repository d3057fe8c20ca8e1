# A loop: the model rewrites, and a rule decides when the text is short enough.
# Try: {"inputs": {"input": "Our kettle, which is made of steel, boils a whole litre of water in only two minutes.", "most": 60}}
type: loop
description: Rewrites a text until it fits a length
inputs:
  input: { type: string }
  most: { type: integer, minimum: 1, default: 80, description: The most characters }
chain:
  type: llm
  prompt: "Rewrite this in fewer than {{most}} characters. Give only the new text.\n\n{{input}}"
  max_tokens: 100
until: "{{ size(output) <= most }}"
max_rounds: 3
