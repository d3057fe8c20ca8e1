# Three attempts at once, and a fourth call that weighs them and writes the answer.
# Try: {"inputs": {"question": "What is the capital of France?"}}
type: comparison
description: Answers a question after comparing three attempts at it
signature: question -> answer
instructions: Reason in one short sentence, and answer in a few words.
attempts: 3
strategy: synthesize
max_tokens: 300
