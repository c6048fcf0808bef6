# What every route that is newer than the first release shares.
components:
  parameters:
    Limit:
      name: limit
      in: query
      description: The most items to return.
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
    IdCursor:
      name: cursor
      in: query
      description: The previous page's `next_cursor`.
      schema: {type: string, pattern: '^[0-9]{1,18}$'}

  responses:
    BadRequest:
      description: The request is malformed. The message names the field.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: bad_request, message: expires_at must lie in the future}}
    Unauthorized:
      description: The token is missing, unknown, revoked or expired.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string}}
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: unauthorized, message: a valid token is required}}
    Forbidden:
      description: The token is valid, but may not do this.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: forbidden, message: only an admin may do this}}
    NotFound:
      description: It does not exist, or the token may not see it. The two look the same.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: not_found, message: not found}}
    Stalled:
      description: The request body stopped arriving.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: request_timeout, message: request body stalled for 60 seconds}}
    Conflict:
      description: The request contradicts what is stored.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: conflict, message: conflict}}
    TooLarge:
      description: The request is past a limit, which the message names.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: payload_too_large, message: token body too large}}
    InternalError:
      description: A fault in the server. Its log has the details, under the request id.
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: internal_error, message: Internal server error}}
    Unavailable:
      description: Storage cannot be reached, or the server is too busy.
      headers:
        Retry-After: {required: true, schema: {type: integer, minimum: 0}}
      content:
        application/json:
          schema: {$ref: "../schemas/errors.yaml#/$defs/ErrorAnswer"}
          example: {error: {code: unavailable, message: Service unavailable}}
