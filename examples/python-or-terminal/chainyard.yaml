# These run whatever the model writes, with the service's own rights. Use them in a container that you can lose.
commands:
  python: { argv: [python3, -I, "-"] }
  shell: { argv: [sh, -s] }
