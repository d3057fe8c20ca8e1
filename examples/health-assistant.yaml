# A month of sleep rows goes from a lookup to an analysis through the datapipe, so no model reads it.
# The patient comes from the request's `vars`, where the planner can neither see nor change it.
# Try: {"inputs": {"input": "How did I sleep in March 2025?"}, "vars": {"patient": "p-17"}}
type: orchestrator
description: Answers questions about the signed-in patient's sleep
planner: react
max_steps: 4
planning:
  temperature: 0
  instructions: Today is {{ today() }}. If the user does not say which month is meant, ask.
responding:
  instructions: Give the figures plainly. Make no diagnosis.
datapipe: [sleep_records]
return_direct: [ask_user]
dependencies:
  analyse_sleep: [sleep_records]
tools:
  # It makes up its rows, so that the example needs no server. Put an `http` call to your own records in its place.
  sleep_records:
    type: code
    description: Gets the user's sleep records for one month, a row for each night
    inputs:
      month: { type: string, pattern: "^[0-9]{4}-(0[1-9]|1[0-2])$", description: "As YYYY-MM" }
    with:
      patient: "{{ vars.?patient.orValue('demo') }}"
    source: |
      const [year, month] = inputs.month.split("-").map(Number);
      const nights = new Date(Date.UTC(year, month, 0)).getUTCDate();
      Array.from({ length: nights }, (_, index) => ({
        patient: inputs.patient,
        date: `${inputs.month}-${String(index + 1).padStart(2, "0")}`,
        minutes_asleep: 330 + ((index * 47 + month * 13) % 170),
      }));
  analyse_sleep:
    type: transform
    description: Works out the average and the shortest night from sleep records
    inputs:
      rows: { type: array, minItems: 1, description: The result of sleep_records }
    output:
      nights: "{{ size(rows) }}"
      average_hours: "{{ round(sum(rows.map(row, row.minutes_asleep)) / size(rows) / 60, 1) }}"
      shortest_hours: "{{ round(min(rows.map(row, row.minutes_asleep)) / 60, 1) }}"
      nights_under_six_hours: "{{ size(rows.filter(row, row.minutes_asleep < 360)) }}"
  ask_user:
    type: transform
    description: Asks the user for something that is missing from the request
    inputs:
      question: { type: string }
    output:
      output: "{{question}}"
