# parallel, map, ref, fail and a fallback in one pipeline.
# Try: {"inputs": {"reviews": ["Lovely kettle, says Ada in London.", "It leaks. Bo, Oslo."]}}
type: pipeline
description: Summarises product reviews, and lists the cities that they come from
inputs:
  reviews: { type: array, items: { type: string }, maxItems: 20 }
steps:
  - type: choice
    picker: { type: transform, output: { choice: "{{ size(reviews) > 0 ? 'some' : 'none' }}" } }
    choices:
      none: { type: fail, message: There are no reviews to digest. }
      some:
        type: parallel
        branches:
          summary:
            type: llm
            prompt: "Sum these reviews up in one sentence:\n{{ numbered(reviews) }}"
            max_tokens: 80
            timeout_ms: 60000
            fallback: { type: transform, output: { output: "No summary ({{error.code}})." } }
          cities:
            type: map
            over: "{{reviews}}"
            max_items: 20
            chain:
              type: pipeline
              steps:
                - { type: ref, chain: contact-card, with: { text: "{{input}}" } }
                - { type: transform, output: { output: "{{city}}" } }
  - type: transform
    output: { output: "{{summary}} ({{ size(reviews) }} reviews)", cities: "{{cities}}" }
