$schema: https://json-schema.org/draft/2020-12/schema
title: History
description: Commits, what they changed, and who wrote each line.
$defs:
  CommitSignature:
    type: object
    required: [name, email, time]
    additionalProperties: false
    properties:
      name: {type: string}
      email: {type: string}
      time: {type: string, format: date-time}

  CommitOrigin:
    type: object
    description: A commit as its author made it.
    required: [path, id]
    additionalProperties: false
    properties:
      path: {type: string, description: The directory that it was made in.}
      id: {type: string}

  HistoryCommit:
    type: object
    required: [id, scope, parents, author, committer, message, original]
    additionalProperties: false
    properties:
      id: {type: string}
      scope: {type: string, description: The directory in whose clones it has this id.}
      parents: {type: array, items: {type: string}}
      author: {$ref: "#/$defs/CommitSignature"}
      committer: {$ref: "#/$defs/CommitSignature"}
      message: {type: string}
      original:
        description: >-
          The same for all copies of a commit. Null for a copy that the first release made, and
          where it lies outside the caller's read scopes.
        anyOf: [{$ref: "#/$defs/CommitOrigin"}, {type: "null"}]

  FileChangeStatus:
    type: string
    enum: [added, modified, deleted, renamed]

  PatchedFile:
    type: object
    required: [path, old_path, status, additions, deletions, patch]
    additionalProperties: false
    properties:
      path: {type: string, description: A full monorepo path.}
      old_path: {type: [string, "null"], description: Null unless the file was renamed.}
      status: {$ref: "#/$defs/FileChangeStatus"}
      additions: {type: integer, minimum: 0, description: Lines; 0 for a binary file.}
      deletions: {type: integer, minimum: 0}
      patch:
        type: [string, "null"]
        description: >-
          As Git prints it in a clone of the commit's `scope`. Null for a binary file, and past the
          limits on size.

  CommitPage:
    type: object
    required: [items, next_cursor, truncated]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/HistoryCommit"}}
      next_cursor: {type: [string, "null"]}
      truncated: &truncated
        type: boolean
        description: Whether a limit on time or size left something out.

  CommitDetail:
    type: object
    required: [commit, files, truncated]
    additionalProperties: false
    properties:
      commit: {$ref: "#/$defs/HistoryCommit"}
      files: {type: array, items: {$ref: "#/$defs/PatchedFile"}}
      truncated: *truncated

  Comparison:
    type: object
    required: [commits, files, truncated]
    additionalProperties: false
    properties:
      commits: {type: array, items: {$ref: "#/$defs/HistoryCommit"}, description: Newest first.}
      files: {type: array, items: {$ref: "#/$defs/PatchedFile"}}
      truncated: *truncated

  BlameRange:
    type: object
    description: Lines count from 1, and both ends are included.
    required: [start, end, commit]
    additionalProperties: false
    properties:
      start: {type: integer, minimum: 1}
      end: {type: integer, minimum: 1}
      commit: {$ref: "#/$defs/HistoryCommit"}

  Blame:
    type: object
    required: [ranges, truncated]
    additionalProperties: false
    properties:
      ranges: {type: array, items: {$ref: "#/$defs/BlameRange"}}
      truncated: *truncated
