x-forms: [trunk, review]
paths:
  /api/v1/status:
    get:
      operationId: getStatus
      tags: [Server]
      summary: Check that the process is alive
      description: Touches neither the database nor the object store. Use it as a liveness probe.
      security: []
      responses:
        "200":
          description: The process answers requests.
          content:
            application/json:
              schema: {type: string, enum: [http ready]}
              example: http ready

  /api/v1/ready:
    get:
      operationId: getReadiness
      tags: [Server]
      summary: Check that the node can serve
      description: >-
        Asks the database and the object store, giving each three seconds. Use it to decide whether
        a load balancer sends requests to this node.
      security: []
      responses:
        "200":
          description: Both stores answered.
          content:
            application/json:
              schema: {$ref: "../schemas/server.yaml#/$defs/Readiness"}
              example: {ready: true, database: true, object_store: true}
        "500": {$ref: "#/components/responses/ServerFault"}
        "503":
          description: >-
            A store did not answer, or the database is read-only. The node recovers by itself when
            the store does.
          headers:
            Retry-After:
              description: Seconds to wait before asking again.
              schema: {type: integer}
          content:
            application/json:
              schema: {$ref: "../schemas/server.yaml#/$defs/Readiness"}
              example: {ready: false, database: false, object_store: true}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Server]
      summary: Read the node's metrics
      description: >-
        Covers all the workers of this node. No label holds a path, a name or an id.
      security: []
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
              example: |
                # TYPE monotrunk_requests_total counter
                monotrunk_requests_total{operation="getStatus",status="200"} 3.0
        "500": {$ref: "#/components/responses/ServerFault"}

components:
  responses:
    ServerFault:
      description: A fault in the server. Its log has the details under this request's id.
      content:
        text/plain:
          schema: {type: string}
          example: Internal server error
