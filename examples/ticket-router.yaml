# Sorts a shop's messages into six queues. tickets.csv has 120 model-written, model-labelled cases to measure it on:
#   chainyard eval examples/ticket-router.yaml examples/tickets.csv
# Try: {"inputs": {"input": "My parcel was due on Tuesday and has not come."}}
type: choice
description: Names the queue that a customer's message belongs in
temperature: 0
choices:
  delivery:
    type: transform
    description: Where a parcel is, and when it arrives
    output: { output: delivery }
  return:
    type: transform
    description: Sending back or exchanging an unwanted item
    output: { output: return }
  faulty:
    type: transform
    description: An item that is broken or damaged
    output: { output: faulty }
  payment:
    type: transform
    description: Charges, cards, vouchers and invoices
    output: { output: payment }
  account:
    type: transform
    description: Signing in, the profile and privacy
    output: { output: account }
  change_order:
    type: transform
    description: Changing or cancelling an order before it is sent
    output: { output: change_order }
