# The model picks one tool and writes its input. Read chainyard.yaml first: neither tool is sandboxed.
# From this folder: chainyard serve --load .
# Try: {"inputs": {"input": "print(2 ** 16)"}}
type: choice
description: Runs a request in Python or in a terminal
temperature: 0
tools:
  Python REPL:
    type: command
    command: python
    description: Runs Python code, and gives what it prints
  Terminal:
    type: command
    command: shell
    description: Runs shell commands, and gives what they print
