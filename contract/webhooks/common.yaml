# What every webhook shares.
components:
  parameters:
    WebhookEventId:
      name: X-Mega2-Event-Id
      in: header
      required: true
      description: The body's `event_id`.
      schema: {type: string, format: uuid}
    WebhookTimestamp:
      name: X-Mega2-Timestamp
      in: header
      required: true
      description: When this attempt was sent, in Unix seconds.
      schema: {type: integer}
    WebhookSignature:
      name: X-Mega2-Signature
      in: header
      required: true
      description: The HMAC-SHA256, under the target's key, of the timestamp, a dot and the body.
      schema: {type: string, pattern: "^sha256=[0-9a-f]{64}$"}
  responses:
    WebhookReceived:
      description: Received. Any other answer is retried for 24 hours; redirects are not followed.
