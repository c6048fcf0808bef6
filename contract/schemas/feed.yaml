$schema: https://json-schema.org/draft/2020-12/schema
title: Feed
description: What has changed at or below a path.
$defs:
  FeedItem:
    type: object
    description: One move of a branch or a tag.
    required: [path, ref, old, new, actor, time, changed_paths, truncated]
    additionalProperties: false
    properties:
      path:
        description: |
          The directory or ImportRepo whose clone has `old` and `new`. For the trunk it is the asked
          directory, or the nearest above while that has no tip. If the caller may not read that
          one, all three are null.
        type: [string, "null"]
      ref: {type: string, examples: [refs/heads/main, refs/tags/v1.0.0]}
      old: {description: Null if the ref is new., type: [string, "null"]}
      new:
        description: Null if the ref was deleted. For an annotated tag, the id of the tag itself.
        type: [string, "null"]
      actor: {description: Whose token made the write., type: string}
      time: {description: When its transaction began., type: string, format: date-time}
      changed_paths:
        description: |
          The files that differ, at or below the asked path, from the monorepo's root. A new branch
          is compared with where it left the default branch. Empty for a tag or a deleted branch.
        type: array
        maxItems: 100
        items: {type: string}
      truncated:
        description: Whether more files changed, or they went with a removed ImportRepo.
        type: boolean

  FeedPage:
    type: object
    required: [items, next_cursor]
    additionalProperties: false
    properties:
      items: {type: array, items: {$ref: "#/$defs/FeedItem"}}
      next_cursor: {description: Where to go on from. It is always there., type: string}
