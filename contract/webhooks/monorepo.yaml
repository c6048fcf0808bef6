x-forms: [trunk]
webhooks:
  repoPushed:
    post:
      operationId: receivePushWebhook
      tags: [CI]
      summary: Be told of each landing, branch and tag
      description: |
        A subscribed `storage_events` target is sent the items that `GET /api/v1/changes` lists for
        each of its `git_paths`, at least once and in no promised order.
      parameters: &headers
        - $ref: "common.yaml#/components/parameters/WebhookEventId"
        - $ref: "common.yaml#/components/parameters/WebhookTimestamp"
        - $ref: "common.yaml#/components/parameters/WebhookSignature"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/webhook.yaml#/$defs/PushEnvelope"}
      responses:
        2XX: {$ref: "common.yaml#/components/responses/WebhookReceived"}

  changeListChanged:
    post:
      operationId: receiveChangeListWebhook
      tags: [CI]
      summary: Be told what happens to change lists
      description: |
        Sent to each subscribed `storage_events` target that has one of its `git_paths` at, above or
        below the change list's path, at least once and in no promised order.
      parameters: *headers
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/webhook.yaml#/$defs/ChangeListEnvelope"}
      responses:
        2XX: {$ref: "common.yaml#/components/responses/WebhookReceived"}
