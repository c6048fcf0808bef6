$schema: https://json-schema.org/draft/2020-12/schema
title: Errors
description: |
  The error shape that routes share. `CaptureError` is the same, but promises its clients a
  shorter list of codes.
$defs:
  ErrorAnswer:
    type: object
    required: [error]
    additionalProperties: false
    properties:
      error: {$ref: "#/$defs/ErrorDetail"}

  ErrorDetail:
    type: object
    required: [code, message]
    additionalProperties: false
    properties:
      code: {$ref: "#/$defs/ErrorCode"}
      message: {type: string, description: For people. It may name a path but quotes no other value.}

  ErrorCode:
    type: string
    enum:
      - bad_request
      - unauthorized
      - forbidden
      - not_found
      - request_timeout
      - conflict
      - missing_raw
      - payload_too_large
      - range_not_satisfiable
      - too_many_requests
      - internal_error
      - unavailable
