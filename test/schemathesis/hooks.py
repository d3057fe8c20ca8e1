import json

import schemathesis


@schemathesis.deserializer("text/event-stream")
def data_of_each_event(_context, response):
    """OpenAPI 3.0 cannot describe an event's envelope, so a stream's schema is that of each event's data."""
    lines = response.content.decode().split("\n")
    return [json.loads(line[6:]) for line in lines if line.startswith("data: ") and line != "data: [DONE]"]
