/** Specs to start from. Each passes the check with no settings. */
export const templates: Record<string, string> = {
  "One model call": `type: llm
description: Answers briefly
system: You are a helpful assistant. Keep your answers short.
prompt: "{{ input }}"
`,

  "Steps in order": `type: pipeline
description: Outlines a topic, then writes it up
steps:
  - name: outline
    type: llm
    prompt: List three points worth making about {{ topic }}.
  - name: write
    type: llm
    prompt: |
      Write one paragraph about {{ topic }} from these points:
      {{ steps.outline.output }}
`,

  "A choice of branches": `type: choice
description: Sends a message to the desk that can answer it
default: other
choices:
  billing:
    type: llm
    description: Invoices, charges and refunds
    system: You answer billing questions.
  technical:
    type: llm
    description: Errors and how-to questions
    system: You solve technical problems, step by step.
  other:
    type: llm
    description: Anything else
`,

  "Several attempts, one answer": `type: comparison
description: Answers three times and takes the most common answer
signature: question -> answer
attempts: 3
strategy: vote
`,

  "A draft that a person approves": `type: pipeline
description: Drafts a reply, which a person may correct before it is given
steps:
  - name: draft
    type: llm
    prompt: "Draft a polite reply to this message: {{ input }}"
  - name: review
    type: approval
    message: Send this reply?
    outputs:
      output: { type: string, description: The reply }
`,
};
