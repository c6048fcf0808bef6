$schema: https://json-schema.org/draft/2020-12/schema
title: Statuses
description: What CI found of a commit.
$defs:
  StatusState:
    type: string
    enum: [pending, success, failure]

  StatusRequest:
    type: object
    required: [path, commit, context, state]
    additionalProperties: false
    properties:
      path:
        description: The directory or ImportRepo whose clone has the commit.
        type: string
        maxLength: 2048
        pattern: '^/[^\x00]*$'
      commit: {description: A full commit id., type: string, pattern: '^[0-9a-fA-F]{40}$'}
      context:
        description: Names the check, on one line.
        type: string
        minLength: 1
        maxLength: 255
        pattern: '^[^\x00-\x1f\x7f-\x9f]*$'
      state: {$ref: "#/$defs/StatusState"}
      url:
        description: An `http` or `https` link to the details, in ASCII and without spaces.
        type: [string, "null"]
        maxLength: 2048
        pattern: '^https?://[A-Za-z0-9\[][!-~]*$'
      description:
        type: [string, "null"]
        maxLength: 1024
        pattern: '^[^\x00]*$'

  CommitStatus:
    type: object
    required: [context, state, owner, url, description, time]
    additionalProperties: false
    properties:
      context: {type: string}
      state: {$ref: "#/$defs/StatusState"}
      owner: {description: Whose token posted it., type: string}
      url: {type: [string, "null"]}
      description: {type: [string, "null"]}
      time: {type: string, format: date-time}

  CommitStatusPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/CommitStatus"}}
      next_cursor: {type: [string, "null"]}
