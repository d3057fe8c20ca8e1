# A plain chat that remembers the last twenty exchanges.
# Try: {"inputs": {"input": "What is the capital of France?"}}
type: llm
description: A helpful assistant
system: You are a helpful assistant. Keep your answers short.
memory: { window: 20, max_tokens: 3000 }
max_tokens: 400
