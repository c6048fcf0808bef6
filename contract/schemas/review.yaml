$schema: https://json-schema.org/draft/2020-12/schema
title: Review
description: Opening, discussing and approving change lists.
$defs:
  OpenChangeListRequest:
    type: object
    required: [path, branch, title]
    additionalProperties: false
    properties:
      path:
        description: The directory that `branch` belongs to.
        type: string
        maxLength: 2048
        pattern: '^/[^\x00]*$'
      branch: {type: string, minLength: 1, maxLength: 255, pattern: '^[^\x00]*$'}
      title:
        description: One line. If it is blank, the subject of the branch's head stands in.
        type: string
        maxLength: 255
      description: {type: string, maxLength: 65536, pattern: '^[^\x00]*$'}

  OpenedChangeList:
    type: object
    required: [link]
    additionalProperties: false
    properties:
      link: {type: string, pattern: '^[A-Z0-9]{8}$'}

  ApprovalRequest:
    type: object
    required: [head]
    additionalProperties: false
    properties:
      head: {description: The head that was reviewed., type: string, pattern: '^[0-9a-fA-F]{40}$'}

  ApprovalGiven:
    type: object
    required: [owner, head, time]
    additionalProperties: false
    properties:
      owner: {type: string}
      head: {type: string}
      time: {type: string, format: date-time}

  CommentRequest:
    type: object
    required: [body]
    additionalProperties: false
    properties:
      body: {type: string, minLength: 1, maxLength: 65536, pattern: '^[^\x00]*$'}
      path:
        description: One of the changed files, as `listChangedFiles` names it.
        type: [string, "null"]
        maxLength: 16384
      line:
        description: A line of that file at the head, from 1. It needs `path`.
        type: [integer, "null"]
        minimum: 1
        maximum: 2147483647
      head:
        description: The head that was read. If the change list has another, the answer is 409.
        type: [string, "null"]
        pattern: '^[0-9a-fA-F]{40}$'

  Comment:
    type: object
    required: [id, owner, body, head, path, line, time]
    additionalProperties: false
    properties:
      id: {type: integer, format: int64}
      owner: {type: string}
      body: {type: string}
      head: {description: The change list's head at the time., type: string}
      path: {type: [string, "null"]}
      line: {type: [integer, "null"]}
      time: {type: string, format: date-time}

  CommentPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/Comment"}}
      next_cursor: {type: [string, "null"]}
