x-forms: [capture]
paths:
  /api/v1/agent-capture/sessions/{capture_id}/file-ops:batch:
    post:
      operationId: addFileOps
      tags: [Agent capture]
      summary: Add a batch of file operations
      description: |
        Stores all of the batch or none of it. Repeating a batch changes nothing, but an operation
        sent under another `batch_id` is stored again. An unknown event or digest is 400, and so is
        a path in another repo that the token does not cover. The body holds at most 1 MiB.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/FileOpBatch"}
            example:
              batch_id: ops-1
              ops: [{source_event_uid: "0:0", op: patch, path: src/login.py}]
      responses:
        "200":
          description: The batch is stored.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/BatchAccepted"}
              example: {accepted: true}
          links:
            listFileOps:
              operationId: listFileOps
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

  /api/v1/agent-capture/sessions/{capture_id}/file-ops:batches:
    post:
      operationId: addFileOpBatches
      tags: [Agent capture]
      summary: Add several batches of file operations
      description: |
        Stores the batches in order, each as if it had been sent by itself, but all of them or
        none. One that was stored before is passed over. The body holds at most 1 MiB.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/FileOpBatches"}
            example:
              batches:
                - batch_id: ops-2
                  ops: [{source_event_uid: "0:0", op: read, path: src/login.py}]
                - {batch_id: ops-3, ops: []}
      responses:
        "200":
          description: Every batch is stored.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/BatchAccepted"}
              example: {accepted: true}
          links:
            listFileOps:
              operationId: listFileOps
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

  /api/v1/agent-capture/sessions/{capture_id}/file-ops:
    get:
      operationId: listFileOps
      tags: [Agent capture]
      summary: List a session's file operations
      description: In the order they were stored.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of file operations.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/FileOpPage"}
              example:
                items:
                  - id: 1
                    source_event_uid: "0:0"
                    op: patch
                    path: src/login.py
                    digest: null
                    created_at: "2026-01-02T03:04:06.610000Z"
                next_cursor: null
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
