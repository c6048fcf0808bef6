# The head of the served document. Paths come from the fragments in the folders beside this file.
openapi: 3.1.0
info:
  title: monotrunk
  version: "1"
  description: |
    A monorepo and an agent-capture store. This document lists the routes of the running
    deployment. Git's smart HTTP endpoints are described in the manual instead.
components:
  securitySchemes:
    pushToken:
      type: http
      scheme: bearer
      description: |
        A token from `git.push_tokens`, or an issued one. Basic with the token as password works too.
    ingestToken:
      type: http
      scheme: bearer
      description: |
        A token from `agent_capture.ingest_tokens`, or an issued one whose `sessions` is not `none`.
    issuedToken:
      type: http
      scheme: bearer
      description: A token that starts with `mt_`. Basic with the token as password works too.
    adminToken:
      type: http
      scheme: bearer
      description: An issued token with `admin`.
