$schema: https://json-schema.org/draft/2020-12/schema
title: Backups
description: |
  What `admin backup` writes. Every later release must be able to restore it.

  - `manifest.json`: a `BackupManifest`. It is written last, so without it a backup is unfinished.
  - `manifest.sha256`: the manifest's hash, as `sha256sum` prints it.
  - `tables/<name>.zst`: a table in PostgreSQL's COPY text format, compressed with Zstandard.
  - `objects.jsonl`: one `BackupObject` on each line.
  - `objects/<key>`: that object's bytes.
$defs:
  BackupManifest:
    type: object
    required:
      - format
      - created_at
      - written_by
      - schema_version
      - tables
      - sequences
      - objects_sha256
    properties:
      format: {type: integer, enum: [1], description: The version of this layout.}
      created_at: {type: string, format: date-time}
      written_by: {type: string, description: The release of monotrunk that wrote it.}
      schema_version:
        type: integer
        minimum: 1
        description: |
          The last migration that the database had. A restore migrates up to it, loads the tables,
          and then applies the later ones.
      tables:
        type: array
        description: Each table comes after those it refers to.
        items: {$ref: "#/$defs/BackupTable"}
      sequences: {type: object, additionalProperties: {type: integer}}
      objects_sha256: {type: string, description: The hash of `objects.jsonl`.}

  BackupTable:
    type: object
    required: [name, columns, sha256]
    properties:
      name: {type: string, pattern: "^[a-z0-9_]+$"}
      columns: {type: array, items: {type: string}}
      sha256: {type: string, description: The hash of the compressed file.}

  BackupObject:
    type: object
    required: [key, digest]
    properties:
      key: {type: string, pattern: '^(agent|git|lfs)(/[\w-][\w.-]*)+$'}
      digest: {type: string, pattern: "^sha256:[0-9a-f]{64}$"}
