"""From the operations' answers to HTML. Nothing here reads a store or knows a request."""
