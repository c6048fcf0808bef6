x-forms: [capture]
webhooks:
  captureCommitted:
    post:
      operationId: receiveCaptureWebhook
      tags: [Agent capture]
      summary: Be told of new events and checkpoints
      description: |
        Sent to each subscribed `storage_events` target, at least once and in no promised order.
      parameters:
        - name: X-Mega2-Event-Id
          in: header
          required: true
          description: The body's `event_id`.
          schema: {type: string, format: uuid}
        - name: X-Mega2-Timestamp
          in: header
          required: true
          description: When this attempt was sent, in Unix seconds.
          schema: {type: integer}
        - name: X-Mega2-Signature
          in: header
          required: true
          description: The HMAC-SHA256, under the target's key, of the timestamp, a dot and the body.
          schema: {type: string, pattern: "^sha256=[0-9a-f]{64}$"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/webhook.yaml#/$defs/WebhookEnvelope"}
      responses:
        2XX:
          description: Received. Any other answer is retried for 24 hours; redirects are not followed.
