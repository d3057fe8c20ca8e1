# Two steps: the first adds, and the second names the sum. Only the second streams.
# Try: {"inputs": {"input": "3 + 4"}}
type: pipeline
description: Adds numbers, and says the sum in words
steps:
  - type: llm
    name: adder
    system: Answer with the sum, in digits, and nothing else.
    examples:
      - { input: "1 + 1", output: "2" }
      - { input: "6 + 5", output: "11" }
    temperature: 0
    max_tokens: 20
  - type: llm
    name: namer
    system: Answer with the number's name in English, and nothing else.
    examples:
      - { input: "2", output: two }
      - { input: "11", output: eleven }
    temperature: 0
    max_tokens: 20
