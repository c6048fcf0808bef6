x-forms: [capture]
paths:
  /api/v1/agent-capture/sessions/{capture_id}/checkpoints:
    post:
      operationId: addCheckpoint
      tags: [Agent capture]
      summary: Add a checkpoint
      description: |
        Records a state of the session's transcript. Repeating the request changes nothing and
        returns the first answer. It is 400 for an `internal_code` session, without any digest,
        and for an unknown `transcript_digest` or `appends_to`. The body holds at most 64 KiB.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/CheckpointInput"}
            example:
              checkpoint_id: turn-1
              redacted_digest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
              metadata: {title: Fix the login timeout}
      responses:
        "200":
          description: The checkpoint is stored. The other fields are the session's state after it.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/CheckpointAccepted"}
              example: {accepted: true, completeness: incomplete, partial_reason: missing_raw}
          links:
            listCheckpoints:
              operationId: listCheckpoints
              parameters:
                capture_id: "$request.path.capture_id"
            getTranscript:
              operationId: getTranscript
              parameters:
                capture_id: "$request.path.capture_id"
                checkpoint_id: "$request.body#/checkpoint_id"
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "408": {$ref: "common.yaml#/components/responses/CaptureStalled"}
        "409": {$ref: "common.yaml#/components/responses/CaptureConflict"}
        "413": {$ref: "common.yaml#/components/responses/CaptureTooLarge"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
    get:
      operationId: listCheckpoints
      tags: [Agent capture]
      summary: List a session's checkpoints
      description: In the order they were stored.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - $ref: "common.yaml#/components/parameters/CaptureLimit"
        - $ref: "common.yaml#/components/parameters/CaptureCursor"
      responses:
        "200":
          description: A page of checkpoints.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/CheckpointPage"}
              example:
                items:
                  - checkpoint_id: turn-1
                    transcript_digest: null
                    redacted_digest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
                    appends_to: null
                    transcript_bytes: null
                    metadata: {title: Fix the login timeout}
                    created_at: "2026-01-02T03:04:07Z"
                next_cursor: null
          links:
            getTranscript:
              operationId: getTranscript
              parameters: {capture_id: "$request.path.capture_id"}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}/transcript:
    get:
      operationId: getTranscript
      tags: [Agent capture]
      summary: Download the raw transcript
      description: |
        For an `external_capture` session, that of the latest checkpoint that has one. For an
        `internal_code` session, the blob bound to its highest stream generation. Each read is
        written to the access audit.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - name: checkpoint_id
          in: query
          description: This checkpoint's transcript instead of the latest.
          schema: {type: string, minLength: 1, maxLength: 256, pattern: '^[^\x00]*$'}
      responses:
        "200":
          description: The transcript, byte for byte.
          headers:
            Content-Length: {required: true, schema: {type: integer, minimum: 0}}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "409":
          description: There is no raw transcript.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
              example: {error: {code: missing_raw, message: committed raw transcript is missing}}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
