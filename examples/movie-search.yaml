# Answers questions about films from Wikipedia's search API, which needs no key.
# The model writes only the search words; `fixed` sets everything else.
# Try: {"inputs": {"input": "Who stars in Furious 7?"}}
type: api
description: Answers a question about a film, such as its cast, director, year or plot
base_url: https://en.wikipedia.org/w/api.php
api_docs: |
  GET https://en.wikipedia.org/w/api.php searches for films. It has one query parameter:
  - gsrsearch: the film's English title and then the word "film", such as "Spirited Away film"
  The response lists the matches under query.pages. Each has a title, an index (1 is the best match),
  and an extract that usually names the director and the cast.
fixed:
  query:
    action: query
    generator: search
    gsrlimit: 3
    prop: extracts
    exintro: 1
    explaintext: 1
    format: json
    formatversion: 2
  headers:
    # Wikimedia asks callers to say who they are: add your own address.
    user-agent: chainyard-movie-search/1.0
answer_prompt: "Answer in one sentence, from the extracts above: {{input}}"
max_response_chars: 8000
max_tokens: 200
temperature: 0
