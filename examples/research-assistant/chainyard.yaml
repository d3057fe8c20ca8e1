# The key goes into each search's query string, and is removed from results, traces and logs.
credentials:
  search:
    origin: https://serpapi.com
    query:
      api_key: ${SERPAPI_KEY}
