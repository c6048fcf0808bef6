$schema: https://json-schema.org/draft/2020-12/schema
title: Files
description: Downloading and searching code.
$defs:
  ArchiveFormat:
    type: string
    enum: [tar.gz, zip]
    default: tar.gz

  CodeMatch:
    type: object
    required: [path, line, text, text_truncated]
    additionalProperties: false
    properties:
      path: {type: string, description: The file's full monorepo path.}
      line: {type: integer, minimum: 1}
      text:
        type: string
        description: The line without its ending. Bytes that are not UTF-8 become U+FFFD.
      text_truncated:
        type: boolean
        description: The line has over 1,000 bytes, and `text` is the part around its first match.

  CodeMatchPage:
    type: object
    required: [items, next_cursor, truncated]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/CodeMatch"}}
      next_cursor: {type: [string, "null"]}
      truncated:
        type: boolean
        description: |
          The search ran out of time with files unread. `next_cursor` goes on after the last item,
          if there is one.
