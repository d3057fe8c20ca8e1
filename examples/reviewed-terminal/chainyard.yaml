# Serve from this folder with APP_KEY, REVIEWER_KEY and CHAINYARD_API_KEY set, and store the spec with the last of them.
# Whoever holds the reviewer's key can run anything as the service's user. Try it where that does no harm.
commands:
  shell: { argv: [sh, -s] }
keys:
  - { name: app, key: "${APP_KEY}", scopes: [run, read] }
  - { name: reviewer, key: "${REVIEWER_KEY}", scopes: [read, approve] }
