# One model call with typed outputs. An answer that does not fit is sent back once.
# Try: {"inputs": {"text": "Write to Ada Byron, who lives in London."}}
type: llm
description: Pulls a person's details out of a text
system: Extract the person's details from the text.
signature: text -> name, city
temperature: 0
max_tokens: 200
