$schema: https://json-schema.org/draft/2020-12/schema
title: Turns
description: A session's conversation, in one shape for every agent, and searching through it.
$defs:
  TurnRole:
    type: string
    description: >-
      `decision` is the person's answer, correction or approval, and `command` their own shell
      command. `tool` is the agent's call, and `output`, `diff` and `failure` are what came of one.
      `other` holds the strings of an event whose format is unknown.
    enum: [prompt, reply, plan, decision, command, tool, output, diff, failure, note, other]

  Turn:
    type: object
    required: [turn, event_uid, role, time, text, truncated, tool, call_id, path, model, via, copied]
    additionalProperties: false
    properties:
      turn: {type: integer, minimum: 1, description: Rises through the session.}
      event_uid: {type: string}
      role: {$ref: "#/$defs/TurnRole"}
      time: {type: [string, "null"], format: date-time}
      text: {type: string, description: "For a `diff`, the hunks of a unified patch."}
      truncated: {type: boolean, description: Whether the event holds more than `text`.}
      tool: {type: [string, "null"]}
      call_id: {type: [string, "null"], description: The same for a call and what came of it.}
      path: {type: [string, "null"], description: "Of a `diff`, from the agent's directory."}
      model: {type: [string, "null"]}
      via: {type: [string, "null"], description: The sub-agent whose step this is.}
      copied: {type: boolean, description: Whether it repeats the session that this one came from.}

  TurnPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/Turn"}}
      next_cursor: {type: [string, "null"]}

  SessionHit:
    type: object
    required: [capture_id, session, owner, agent, title, event_uid, turn, role, time, snippet, match]
    additionalProperties: false
    properties:
      capture_id: {type: integer, format: int64}
      session: {type: string, description: Its `client_session_id`.}
      owner: {type: string}
      agent: {type: [string, "null"]}
      title: {type: [string, "null"]}
      event_uid: {type: string}
      turn: {type: integer, minimum: 1}
      role: {$ref: "#/$defs/TurnRole"}
      time: {type: string, format: date-time, description: Or else when the event was stored.}
      snippet: {type: string, description: Plain text around the first match.}
      match:
        type: array
        description: Where the match starts and ends in `snippet`, in code points from 0.
        items: {type: integer, minimum: 0}
        minItems: 2
        maxItems: 2

  SessionHitPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/SessionHit"}}
      next_cursor:
        type: [string, "null"]
        description: A page that is not full may still have one.
