x-forms: [capture]
paths:
  /api/v1/agent-capture/discovery:
    get:
      operationId: getCaptureDiscovery
      tags: [Agent capture]
      summary: Check a token
      description: Confirms that capture is on and that the token is valid. It touches no storage.
      security: [{ingestToken: []}]
      responses:
        "200":
          description: The token is valid.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureDiscovery"}
              example: {raw_accepted: true}
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}

  /api/v1/agent-capture/limits:
    get:
      operationId: getCaptureLimits
      tags: [Agent capture]
      summary: Read the size limits
      description: |
        Lets a client cut its uploads to sizes that this server accepts, and tells it what to mask.
      security: [{ingestToken: []}]
      responses:
        "200":
          description: The configured limits.
          content:
            application/json:
              schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureLimits"}
              example:
                max_blob_bytes: 16777216
                max_events_per_batch: 500
                max_event_bytes: 1048576
                max_batch_bytes: 67108864
                max_file_blobs_per_session: 20
        "401": {$ref: "common.yaml#/components/responses/CaptureUnauthorized"}
        "500": {$ref: "common.yaml#/components/responses/CaptureInternalError"}
        "503": {$ref: "common.yaml#/components/responses/CaptureUnavailable"}
