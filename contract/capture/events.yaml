x-forms: [capture]
paths:
  /api/v1/agent-capture/sessions/{capture_id}/events:batch:
    post:
      operationId: addEvents
      tags: [Agent capture]
      summary: Add a batch of events
      description: |
        Stores all of the batch or none of it. Batches may arrive in any order. An event whose uid
        is already stored is skipped if its payload is equal, and is a conflict if not. Repeating
        a batch changes nothing. `GET /limits` gives the limits on its size.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/EventBatch"}
            example:
              batch_id: events-1
              events:
                - event_uid: "0:0"
                  event_kind: message
                  payload: {role: user, text: Fix the login timeout.}
      responses:
        "200":
          description: The batch is stored.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/BatchAccepted"}
              example: {accepted: true}
          links:
            listEvents:
              operationId: listEvents
              parameters:
                capture_id: "$request.path.capture_id"
            addFileOpBatches:
              operationId: addFileOpBatches
              parameters:
                capture_id: "$request.path.capture_id"
            addFileOps:
              operationId: addFileOps
              parameters:
                capture_id: "$request.path.capture_id"
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "408": {$ref: "common.yaml#/components/responses/CaptureStalled"}
        "409": {$ref: "common.yaml#/components/responses/CaptureConflict"}
        "413": {$ref: "common.yaml#/components/responses/CaptureTooLarge"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}/events:
    get:
      operationId: listEvents
      tags: [Agent capture]
      summary: Read a session's events
      description: |
        In order of generation and byte offset. A page ends early once its payloads reach 8 MiB.
        Each read is written to the access audit.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - name: kind
          in: query
          description: Only events of this kind.
          schema: {$ref: "../schemas/capture.yaml#/$defs/EventKind"}
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of events.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/EventPage"}
              example:
                items:
                  - event_uid: "0:0"
                    event_kind: message
                    native_id: null
                    lifecycle_seq: null
                    payload: {role: user, text: Fix the login timeout.}
                    created_at: "2026-01-02T03:04:06.480000Z"
                next_cursor: null
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
