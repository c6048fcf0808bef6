# What the monorepo fragments share. It has no operations of its own.
x-forms: [trunk, review]
paths: {}
components:
  headers:
    MonorepoRequestId:
      description: The request's own value if that is up to 128 printable ASCII characters, else a new one.
      required: true
      schema: {type: string}
    MonorepoRetryAfter:
      description: Seconds to wait.
      required: true
      schema: {type: integer, minimum: 0}
  responses:
    MonorepoBadRequest:
      description: >-
        The envelope names the rule that was broken. A body that is not JSON, or a query that cannot
        be parsed, is answered in plain text instead.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'path must be rooted: "project"'
        text/plain:
          schema: {type: string}
    MonorepoUnauthorized:
      description: A push token is needed, and none that the server knows was sent.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'authentication required'
    MonorepoForbidden:
      description: The token may not make this write.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'token is not authorized for path /doc'
    MonorepoNotFound:
      description: Something that the request names does not exist.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'tree path not found: /project/missing'
    MonorepoTimeout:
      description: The request body stalled.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
    MonorepoConflict:
      description: The current state does not allow the write. Nothing was changed.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'import dir does not support create entry'
    MonorepoTooLarge:
      description: The body is over 2 MiB.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        text/plain:
          schema: {type: string}
          example: 'Failed to buffer the request body: length limit exceeded'
    MonorepoNotJson:
      description: The body was not labelled as JSON.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        text/plain:
          schema: {type: string}
          example: 'Expected request with `Content-Type: application/json`'
    MonorepoWrongShape:
      description: A required field is absent or a field has the wrong type; the text names it.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        text/plain:
          schema: {type: string}
    MonorepoRateLimited:
      description: Too much permanent state was made without a token. Wait, or send one.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
        Retry-After: {$ref: "#/components/headers/MonorepoRetryAfter"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
    MonorepoServerError:
      description: The server failed. Its log has the cause under the request id.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'Internal server error'
    MonorepoUnavailable:
      description: >-
        Storage is unreachable or the server is too busy. Try again; a write whose commit was cut
        off may have landed.
      headers:
        x-request-id: {$ref: "#/components/headers/MonorepoRequestId"}
        Retry-After: {$ref: "#/components/headers/MonorepoRetryAfter"}
      content:
        application/json:
          schema: {$ref: "../schemas/monorepo.yaml#/$defs/ErrorEnvelope"}
          example:
            req_result: false
            data: null
            err_message: 'Service unavailable'
