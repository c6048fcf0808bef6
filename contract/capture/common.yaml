# What the capture operations share. Their checks run in the order 401, 404, 409, then 400 and 413;
# a 400 or 413 comes sooner only when the request is too broken to decide the others.
components:
  parameters:
    CaptureId:
      name: capture_id
      in: path
      required: true
      description: The id that creating the session returned.
      schema: {type: integer, format: int64, minimum: 1, maximum: 9223372036854775807}
      example: 1
    CaptureRepo:
      name: repo
      in: path
      required: true
      description: |
        The repo's path as one segment, so with its slashes sent as `%2F`. Surrounding white space,
        empty parts and `.` parts are dropped, and the result holds at most 1,024 bytes. It may not
        have a `..` part, a backslash or a control character, or start like a drive (`C:`). The
        repo need not exist.
      schema:
        type: string
        minLength: 1
        pattern: '^\s*[^\x00-\x20\x7f-\xa0\\][^\x00-\x1f\x7f-\x9f\\]*\s*$'
        not: {type: string, pattern: '^\s*([A-Za-z]?:|$|/*\.(/+\.)*/*\s*$)|(^\s*|/)\.\.(/|\s*$)'}
      example: project
    CaptureLimit:
      name: limit
      in: query
      description: The most items to return. Anything above 200 counts as 200.
      schema:
        type: integer
        minimum: 1
        maximum: 4294967295
        default: 50
        x-handler-checks: [type, minimum, maximum]
    CaptureCursor:
      name: cursor
      in: query
      description: The previous page's `next_cursor`, a 64-bit decimal. Blank means the first page.
      schema:
        type: string
        pattern: "^( *|-0*9223372036854775808|[+-]?0*([0-9]{1,18}|[1-8][0-9]{18}|9[01][0-9]{17}|92[01][0-9]{16}|922[0-2][0-9]{15}|9223[0-2][0-9]{14}|92233[0-6][0-9]{13}|922337[01][0-9]{12}|92233720[0-2][0-9]{10}|922337203[0-5][0-9]{9}|9223372036[0-7][0-9]{8}|92233720368[0-4][0-9]{7}|922337203685[0-3][0-9]{6}|9223372036854[0-6][0-9]{5}|92233720368547[0-6][0-9]{4}|922337203685477[0-4][0-9]{3}|9223372036854775[0-7][0-9]{2}|922337203685477580[0-7]))$"
        x-handler-checks: [pattern]

  responses:
    CaptureBadRequest:
      description: The request is malformed, or cites something that the session does not have.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: bad_request, message: invalid event_uid}}
    CaptureUnauthorized:
      description: There is no token, or it is not one for sessions.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string}}
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: unauthorized, message: invalid ingest token}}
    CaptureNotFound:
      description: It does not exist, or the token may not see it. The two look the same.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: not_found, message: not found}}
    CaptureStalled:
      description: The request body stopped arriving.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: request_timeout, message: request body stalled for 60 seconds}}
    CaptureConflict:
      description: The session is tombstoned, or the request contradicts what is stored.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: conflict, message: conflict}}
    CaptureTooLarge:
      description: The request is past a limit, which the message names.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: payload_too_large, message: blob exceeds max_blob_bytes}}
    CaptureInternalError:
      description: A fault in the server. Its log has the details, under the request id.
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: internal_error, message: Internal server error}}
    CaptureUnavailable:
      description: Storage cannot be reached, or the server is too busy. Send the same request again.
      headers:
        Retry-After: {required: true, schema: {type: integer, minimum: 0}}
      content:
        application/json:
          schema: {$ref: "../schemas/capture.yaml#/$defs/CaptureError"}
          example: {error: {code: unavailable, message: Service unavailable}}
