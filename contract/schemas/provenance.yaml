$schema: https://json-schema.org/draft/2020-12/schema
title: Provenance
description: The sessions and prompts behind lines of code, and what sessions cost and gave.
$defs:
  SourcePrompt:
    type: object
    required: [event_uid, turn, text, truncated]
    additionalProperties: false
    properties:
      event_uid: {type: string}
      turn: {type: integer, minimum: 1, description: Its number among the session's turns.}
      text: {type: string}
      truncated: {type: boolean, description: "Whether `text` was cut at 4,000 characters."}

  LineSource:
    type: object
    description: >-
      The edit that wrote some lines. For a sub-agent's edit, the session is the top-level one and
      the prompt is the person's.
    required:
      - capture_id
      - session
      - owner
      - agent
      - model
      - event_uid
      - turn
      - prompt
      - via
      - via_capture_id
    additionalProperties: false
    properties:
      capture_id: {type: integer, format: int64}
      session: {type: string, description: Its `client_session_id`.}
      owner: {type: string}
      agent: {type: string}
      model: {type: [string, "null"]}
      event_uid:
        type: string
        description: The event that records the edit, in `via_capture_id` or else in `capture_id`.
      turn: {type: integer, minimum: 1, description: The edit's place among that session's turns.}
      prompt:
        description: Null if the transcript shows none before the edit.
        anyOf: [{$ref: "#/$defs/SourcePrompt"}, {type: "null"}]
      via: {type: [string, "null"], description: The sub-agent that made the edit.}
      via_capture_id:
        type: [integer, "null"]
        format: int64
        description: The sub-agent's own session, if the edit is recorded there.

  SourcedRange:
    type: object
    required: [start, end, source]
    additionalProperties: false
    properties: &range
      start: {type: integer, minimum: 1}
      end: {type: integer, minimum: 1, description: Included.}
      source:
        description: Null where the lines are unattributed, which does not mean that a person wrote them.
        anyOf: [{$ref: "#/$defs/LineSource"}, {type: "null"}]

  SourcedBlameRange:
    type: object
    required: [start, end, commit, source]
    additionalProperties: false
    properties:
      <<: *range
      commit: {$ref: "history.yaml#/$defs/HistoryCommit"}

  SourcedBlame:
    type: object
    required: [ranges, truncated]
    additionalProperties: false
    properties:
      ranges: {type: array, items: {$ref: "#/$defs/SourcedBlameRange"}}
      truncated: &truncated
        type: boolean
        description: Whether a limit on size or time left lines out, or left some unattributed.

  SourcedFile:
    type: object
    required: [path, ranges]
    additionalProperties: false
    properties:
      path: {type: string, description: A full monorepo path.}
      ranges:
        type: array
        description: The added lines, numbered as in the new file.
        items: {$ref: "#/$defs/SourcedRange"}

  SessionShare:
    type: object
    required: [capture_id, session, lines]
    additionalProperties: false
    properties:
      capture_id: {type: integer, format: int64}
      session: {type: string}
      lines: {type: integer, minimum: 1}

  CommitProvenance:
    type: object
    required: [commit, added_lines, attributed_lines, sessions, files, truncated]
    additionalProperties: false
    properties:
      commit: {$ref: "history.yaml#/$defs/HistoryCommit"}
      added_lines: {type: integer, minimum: 0}
      attributed_lines: {type: integer, minimum: 0}
      sessions:
        type: array
        description: Most lines first.
        items: {$ref: "#/$defs/SessionShare"}
      files: {type: array, items: {$ref: "#/$defs/SourcedFile"}}
      truncated: *truncated

  TraceRange:
    type: object
    required: [start_line, end_line]
    additionalProperties: false
    properties:
      start_line: {type: integer, minimum: 1}
      end_line: {type: integer, minimum: 1}

  TraceContributor:
    type: object
    required: [type]
    additionalProperties: false
    properties:
      type: {type: string, enum: [ai]}
      model_id: {type: string, maxLength: 250}

  TraceConversation:
    type: object
    required: [url, contributor, ranges]
    additionalProperties: false
    properties:
      url: {type: string, description: The session's turns.}
      contributor: {$ref: "#/$defs/TraceContributor"}
      ranges: {type: array, items: {$ref: "#/$defs/TraceRange"}}

  TraceFile:
    type: object
    required: [path, conversations]
    additionalProperties: false
    properties:
      path: {type: string, description: From the root of the clone that has the commit.}
      conversations: {type: array, items: {$ref: "#/$defs/TraceConversation"}}

  TraceVcs:
    type: object
    required: [type, revision]
    additionalProperties: false
    properties:
      type: {type: string, enum: [git]}
      revision: {type: string}

  AgentTrace:
    type: object
    description: A record of the Agent Trace format, version 0.1.
    required: [version, id, timestamp, vcs, files, metadata]
    additionalProperties: false
    properties:
      version: {type: string}
      id: {type: string, format: uuid}
      timestamp: {type: string, format: date-time}
      vcs: {$ref: "#/$defs/TraceVcs"}
      files: {type: array, items: {$ref: "#/$defs/TraceFile"}}
      metadata:
        type: object
        description: Under `monotrunk`, the commit's `scope` and whether the record is `truncated`.

  LandedWork:
    type: object
    required: [commit, lines]
    additionalProperties: false
    properties:
      commit: {$ref: "history.yaml#/$defs/HistoryCommit"}
      lines: {type: integer, minimum: 1}

  LandedWorkPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/LandedWork"}}
      next_cursor: {type: [string, "null"]}

  IndexStatus:
    type: object
    description: Both count only what the caller may read.
    required: [sessions_behind, landings_behind]
    additionalProperties: false
    properties:
      sessions_behind: {type: integer, minimum: 0}
      landings_behind:
        type: integer
        minimum: 0
        description: Landings that have not been read, and commits that wait to be matched.

  UsageGrouping:
    type: string
    enum: [owner, agent, model, repo, day, week]

  UsageRow:
    type: object
    required:
      - key
      - sessions
      - input_tokens
      - cached_input_tokens
      - output_tokens
      - lines_written
      - lines_landed
    additionalProperties: false
    properties:
      key:
        type: string
        description: Empty where it is unknown. A day is a date in UTC, and a week its Monday's.
      sessions: {type: integer, minimum: 0, description: A session and its sub-agents count once.}
      input_tokens: {type: integer, description: Including the cached ones.}
      cached_input_tokens: {type: integer}
      output_tokens: {type: integer}
      lines_written: {type: integer, minimum: 0, description: Added by edits to the monorepo's files.}
      lines_landed:
        type: integer
        minimum: 0
        description: Lines on a `main` that those edits explain.
      cost:
        type: number
        description: Of the tokens whose models `agent_capture.prices` lists. Absent if it lists none.
      unpriced_tokens: {type: integer, description: The tokens that `cost` leaves out.}

  UsageReport:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/UsageRow"}, description: In order of their keys.}
      next_cursor: {type: [string, "null"]}
