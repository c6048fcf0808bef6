x-forms: [capture]
paths:
  /api/v1/agent-capture/sessions/{capture_id}/blobs/staging:
    post:
      operationId: stageBlob
      tags: [Agent capture]
      summary: Upload a blob
      description: |
        Holds the body, of up to `max_blob_bytes`, under a new lease. Finalize the lease to keep
        the bytes; otherwise they are deleted when it expires.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "200":
          description: The bytes are staged.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/BlobStaged"}
              example: {lease_id: 0b7e6f52-8c1d-4a3e-9f20-5d4c3b2a1e90}
          links:
            finalizeBlob:
              operationId: finalizeBlob
              parameters:
                capture_id: "$request.path.capture_id"
                lease_id: "$response.body#/lease_id"
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "408": {$ref: "common.yaml#/components/responses/CaptureStalled"}
        "409": {$ref: "common.yaml#/components/responses/CaptureConflict"}
        "413": {$ref: "common.yaml#/components/responses/CaptureTooLarge"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}/blobs/{lease_id}/finalize:
    post:
      operationId: finalizeBlob
      tags: [Agent capture]
      summary: Commit an uploaded blob
      description: |
        Makes the staged bytes a permanent blob of the session. Equal content is stored once per
        tenant, and repeating the request changes nothing. A wrong `digest` is 400. It is a
        conflict if the lease has ended or is another session's, or if the stream generation is
        superseded or bound to other content. The body may be empty, and holds at most 64 KiB.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - name: lease_id
          in: path
          required: true
          description: The id that staging returned.
          schema: {type: string, format: uuid}
          example: 0b7e6f52-8c1d-4a3e-9f20-5d4c3b2a1e90
      requestBody:
        content:
          application/json:
            schema: {$ref: "../schemas/capture.yaml#/$defs/BlobFinalize"}
            example: {}
      responses:
        "200":
          description: The blob is committed.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/BlobFinalized"}
              example:
                digest: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
                object_key: default/default/raw/sha256/e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
          links:
            getSessionBlob:
              operationId: getSessionBlob
              parameters:
                capture_id: "$request.path.capture_id"
                digest: "$response.body#/digest"
            addCheckpoint:
              operationId: addCheckpoint
              parameters:
                capture_id: "$request.path.capture_id"
              requestBody: {transcript_digest: "$response.body#/digest"}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "408": {$ref: "common.yaml#/components/responses/CaptureStalled"}
        "409": {$ref: "common.yaml#/components/responses/CaptureConflict"}
        "413": {$ref: "common.yaml#/components/responses/CaptureTooLarge"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/sessions/{capture_id}/blobs/{digest}:
    get:
      operationId: getSessionBlob
      tags: [Agent capture]
      summary: Download a blob
      description: |
        A blob that the session has uploaded or cited. Each read is written to the access audit.
      security: [{ingestToken: []}]
      parameters:
        - $ref: "common.yaml#/components/parameters/CaptureId"
        - name: digest
          in: path
          required: true
          description: The digest that finalizing returned.
          schema: {type: string, pattern: "^sha256:[0-9a-f]{64}$"}
          example: sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
      responses:
        "200":
          description: The blob's bytes.
          headers:
            Content-Length: {required: true, schema: {type: integer, minimum: 0}}
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "400": {$ref: "common.yaml#/components/responses/CaptureBadRequest"}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "404": {$ref: "common.yaml#/components/responses/CaptureNotFound"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
