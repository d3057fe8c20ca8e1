# Searches the web, reads the best pages, and answers with its sources.
# From this folder: SERPAPI_KEY=... chainyard serve --load .
# Try: {"inputs": {"input": "How deep does a wandering albatross dive?"}}
type: orchestrator
description: Answers a question from the web, and names its sources
planner: react
max_steps: 5
planning:
  temperature: 0
  instructions: Search first. Then read the one or two most promising pages, since a snippet is not enough.
responding:
  instructions: End with the addresses of the pages that you used.
dependencies:
  read_page: [search]
tools:
  search:
    type: pipeline
    description: Searches the web, and gives five pages with their titles, links and snippets
    inputs:
      query: { type: string, description: A few search words }
    steps:
      - type: http
        credential: search
        url: /search.json
        query: { engine: google, q: "{{query}}" }
      # The whole response would be too long to show, and the planner needs to see the links.
      - type: transform
        output:
          output: >-
            {{ input.?organic_results.orValue([]).slice(0, 5)
                 .map(page, {'title': page.title, 'link': page.link, 'snippet': page.?snippet.orValue('')}) }}
  read_page:
    type: fetch
    inputs:
      url: { type: string, description: A link from the search }
    url: "{{url}}"
    timeout_ms: 20000
