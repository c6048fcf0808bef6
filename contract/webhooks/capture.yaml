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
        - $ref: "common.yaml#/components/parameters/WebhookEventId"
        - $ref: "common.yaml#/components/parameters/WebhookTimestamp"
        - $ref: "common.yaml#/components/parameters/WebhookSignature"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/webhook.yaml#/$defs/WebhookEnvelope"}
      responses:
        2XX: {$ref: "common.yaml#/components/responses/WebhookReceived"}
