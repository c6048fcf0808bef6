$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Readiness:
    description: Whether this node can serve requests, and which store is the reason if not.
    type: object
    additionalProperties: false
    required: [ready, database, object_store]
    properties:
      ready: {type: boolean, description: Both stores answered.}
      database: {type: boolean, description: PostgreSQL answered and takes writes.}
      object_store: {type: boolean, description: The object store answered.}
