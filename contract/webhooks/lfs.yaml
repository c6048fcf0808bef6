x-forms: [trunk]
webhooks:
  lfsObjectUploaded:
    post:
      operationId: receiveLfsWebhook
      tags: [Git LFS]
      summary: Be told of new Git LFS objects
      description: |
        Sent when a directory or ImportRepo gets an object for the first time, to each subscribed
        `storage_events` target that has one of its `lfs_paths` at or above it. It comes at least
        once, and may come before the push that has the pointer.
      parameters:
        - $ref: "common.yaml#/components/parameters/WebhookEventId"
        - $ref: "common.yaml#/components/parameters/WebhookTimestamp"
        - $ref: "common.yaml#/components/parameters/WebhookSignature"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/webhook.yaml#/$defs/LfsEnvelope"}
      responses:
        2XX: {$ref: "common.yaml#/components/responses/WebhookReceived"}
