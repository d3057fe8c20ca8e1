# Create the knowledge base "handbook" and send it documents first: see docs/knowledge.md.
type: retrieval_qa
description: Answers questions from the company handbook, and cites its passages.
knowledge: [handbook]
top_k: 4
score_threshold: 0.3
system: You answer employees' questions about the company handbook, briefly.
no_documents_reply: The handbook does not cover that.
