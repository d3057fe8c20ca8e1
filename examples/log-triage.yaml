# Decides what to do about a deployment's log. The picker is a rule, so no model is needed.
# Try: {"inputs": {"logs": "ERROR: Permission denied: ./deploy.sh"}}
type: choice
description: Decides what to do about a deployment's log
inputs:
  logs: { type: string, description: The end of the log }
choice_key: action
strict: true
picker:
  type: transform
  output:
    action: "{{ logs.contains('OUTAGE') ? 'page' : logs.contains('ERROR') ? 'retry' : 'proceed' }}"
    last_line: "{{ logs.trim().split('\\n')[size(logs.trim().split('\\n')) - 1] }}"
prep_picker_output:
  page: { emergency: "{{last_line}}" }
  proceed: {}
choices:
  page:
    type: transform
    output: { notify: oncall@example.com, output: "Paging the on-call engineer: {{emergency}}" }
  retry:
    type: transform
    output: { wait_seconds: 30, output: "Trying again after: {{last_line}}" }
  proceed:
    type: transform
    output: { output: "All is well; carrying on." }
